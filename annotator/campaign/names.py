"""Names of people, projects and pages, as they are stored and compared."""

import unicodedata

from annotator.discourse.errors import InputError

_LONGEST = 80


def tidy(name: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not name or len(name) > _LONGEST:
        raise InputError("A name has 1 to {n} characters.", n=_LONGEST)
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise InputError("A name cannot hold control characters.")
    return name


def key(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()

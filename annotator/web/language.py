"""The interface's language. Views, templates and scripts all say `t` and `tn`, with `{name}` for a value."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from flask import request

if TYPE_CHECKING:
    from babel.messages import Catalog

ENGLISH = "en"
LANGUAGES = {ENGLISH: "English", "zh-Hans": "中文"}
COOKIE = "webdp-language"


class Translations(NamedTuple):
    """By English text, which for a count is the singular. Chinese has one form for all counts."""

    everything: dict[str, str]
    for_scripts: dict[str, str]


def current() -> str:
    """The one that was chosen in this browser, else the first that the browser asks for."""
    if (chosen := request.cookies.get(COOKIE)) in LANGUAGES:
        return str(chosen)
    offered = {code.partition("-")[0]: code for code in LANGUAGES}
    asked = (tag.lower().partition("-")[0] for tag, quality in request.accept_languages if quality)
    return next((offered[tag] for tag in asked if tag in offered), ENGLISH)


def t(text: str, /, **values: object) -> str:
    return translated(text).format(**values)


def tn(n: int, one: str, many: str) -> str:
    return for_count(n, one, many).format(n=f"{n:,}")


def translated(text: str) -> str:
    """Any text, with its braces left alone. What the catalogue lacks comes back as it is."""
    return translations(current()).everything.get(text, text)


def for_count(n: int, one: str, many: str) -> str:
    return translations(current()).everything.get(one, one if n == 1 else many)


@cache
def translations(language: str) -> Translations:
    found = Translations({}, {})
    for message in () if language == ENGLISH else read_catalogue(language):
        english, text = (
            part if isinstance(part, str) else part[0] for part in (message.id, message.string or "")
        )
        if english and text and not message.fuzzy:
            found.everything[english] = text
            if any(file.endswith(".js") for file, _ in message.locations):
                found.for_scripts[english] = text
    return found


def catalogue_path(language: str) -> Path:
    return Path(__file__).with_name("translations") / f"{language}.po"


def read_catalogue(language: str) -> "Catalog":
    """The .po file is read as it is, so there is no compiled copy to go stale."""
    from babel.messages.pofile import read_po

    with catalogue_path(language).open("rb") as file:
        return read_po(file, abort_invalid=True)

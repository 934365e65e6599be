"""Static files have addresses that change with their content, so browsers keep them and never ask again."""

import hashlib
from datetime import timedelta
from functools import cache

from annotator.resources import STATIC

LIFETIME = timedelta(days=365)


@cache
def url_path() -> str:
    digest = hashlib.sha256()
    for file in sorted(STATIC.rglob("*.*")):
        digest.update(file.read_bytes())
    return f"/static/{digest.hexdigest()[:10]}"


@cache
def editor_modules() -> list[str]:
    """The editor's page asks for them all at once, not import by import."""
    return sorted(file.relative_to(STATIC).as_posix() for file in (STATIC / "editor").rglob("*.js"))

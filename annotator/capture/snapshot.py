"""A page as it was captured. It never changes."""

import hashlib
from pathlib import PurePosixPath

from msgspec import Struct

from annotator.discourse.layout import Layout

ASSET_FOLDER = "assets"
CONTENT_POLICY = (
    "default-src 'none'; img-src 'self' data:; font-src 'self' data:; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; form-action 'none'"
)
"""Under this policy a snapshot runs nothing and fetches only its own assets."""

# Browsers tell other pictures and fonts by their first bytes, so those need no type of their own.
_TYPES = {
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".avif": "image/avif",
    ".woff2": "font/woff2",
}
_SUFFIXES = {media_type: suffix for suffix, media_type in _TYPES.items()}


class Snapshot(Struct, frozen=True):
    url: str
    """Where the page was, after redirects. Empty for a saved file that does not say."""
    html: str
    """Script-free. It refers to nothing but `assets/<name>`."""
    assets: dict[str, bytes]
    layout: Layout
    missing_pictures: int
    had_scripts: bool


def asset_name(body: bytes, media_type: str) -> str:
    return hashlib.sha256(body).hexdigest()[:32] + _SUFFIXES.get(media_type, ".bin")


def asset_type(name: str) -> str:
    return _TYPES.get(PurePosixPath(name).suffix, "application/octet-stream")

"""Where a page comes from: a URL, or something saved."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from annotator.capture.encodings import page_text
from annotator.capture.urls import host_of

HTML_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml")
HTML_TYPES = ("text/html", "application/xhtml+xml")
SAVED_ORIGIN = "http://saved.invalid"
"""Where the browser finds a saved page that has no address on the web."""

# In XHTML, <script/> is a whole element. In HTML it would swallow the rest of the page.
_SELF_CLOSED = re.compile(r"<(?!br\b)([\w:-]+)(\s[^<>]*)?/>")


@dataclass(frozen=True)
class Resource:
    body: bytes
    content_type: str

    @property
    def media_type(self) -> str:
        return media_type_of(self.content_type)

    def as_utf8_page(self) -> "Resource":
        text = page_text(self.body, self.content_type)
        if self.media_type == "application/xhtml+xml" or text.startswith("<?xml"):
            text = _SELF_CLOSED.sub(r"<\1\2></\1>", text)
        return Resource(text.encode(errors="replace"), "text/html; charset=utf-8")


@dataclass(frozen=True)
class Source:
    label: str
    """What the person gave, for messages."""
    name: str
    """A name for the page, fit for a file."""
    url: str
    """Where the browser is sent."""
    site: str
    """Sources share a browser context only if this is the same."""
    saved: Callable[[str, str], Resource | None] | None = None
    """For a saved page: what it holds at a URL, for a DevTools resource type."""
    is_archive: bool = False
    """An archive is the page as it was, so what it lacks is not fetched from today's web."""

    @property
    def is_live(self) -> bool:
        return self.saved is None


def media_type_of(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()


def from_url(url: str) -> Source:
    return Source(url, name_for(url), url, site=host_of(url))


def name_for(url: str) -> str:
    host, path = (
        host_of(url),
        PurePosixPath(unquote(re.sub(r"(?i);jsessionid=[^/;]*", "", urlsplit(url).path))),
    )
    if path.suffix.lower() in (*HTML_SUFFIXES, ".php", ".aspx"):
        path = path.parent if path.stem == "index" else path.parent / path.stem
    return file_name(path.name or host)


def file_name(text: str) -> str:
    """Text made safe as the stem of a file on any system."""
    safe = re.sub(r'[\x00-\x1f<>:"/\\|?*\ud800-\udfff]+', "-", text).strip(". ")
    return safe.encode()[:200].decode(errors="ignore") or "page"

"""Where a page comes from: a URL, or a saved file with what was saved beside it."""

import mimetypes
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from bs4 import UnicodeDammit

from annotator.capture import limits
from annotator.discourse.errors import InputError

HTML_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml")
SAVED_ORIGIN = "http://saved.invalid"

# What a page may take from the folder that it lies in, by the kind of request.
_SHARED_TYPES = {"Image": "image/", "Stylesheet": "text/css", "Font": "font/", "Script": "text/javascript"}


@dataclass(frozen=True)
class Resource:
    body: bytes
    media_type: str
    """With its charset, if one is known."""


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
    """For a saved page: what it holds at a URL, for a DevTools resource type. None for a live page."""

    @property
    def is_live(self) -> bool:
        return self.saved is None


def is_url(text: str) -> bool:
    return re.match(r"[a-z][a-z0-9+.-]*://", text, re.IGNORECASE) is not None


def urls_in(text: str) -> list[str]:
    """The addresses in a typed list, once each. A line that holds none is kept, to be refused by name."""
    urls: list[str] = []
    for line in filter(None, map(str.strip, text.splitlines())):
        if not line.startswith("#"):
            bare = re.fullmatch(r"[\w-]+(\.[\w-]+)+(:\d+)?(/\S*)?", line)
            found = [url.rstrip(",;") for url in re.findall(r'https?://[^\s"<>]+', line, re.IGNORECASE)]
            urls += found or [f"https://{line}" if bare else line]
    return list(dict.fromkeys(urls))


def host_of(url: str) -> str:
    """The host as a browser sends it."""
    try:
        parts = urlsplit(url)
        host, _ = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        host = ""
    if not host:
        raise InputError("this is not a valid URL")
    if parts.scheme not in ("http", "https"):
        raise InputError("only http and https URLs can be captured")
    return host


def from_url(url: str) -> Source:
    host = host_of(url)
    last = unquote(urlsplit(url).path).rstrip("/").rpartition("/")[2]
    stem = Path(last).stem if last.lower().endswith((*HTML_SUFFIXES, ".php", ".aspx")) else last
    return Source(url, file_name(stem or host), url, site=host)


def from_file(path: Path, label: str = "") -> Source:
    with path.open("rb") as file:
        start = file.read(1024)
    if path.stat().st_size > limits.DOCUMENT_BYTES:
        raise InputError(f"the file is over the limit of {limits.DOCUMENT_BYTES // limits.MEGABYTE} MB")
    if path.suffix.lower() not in HTML_SUFFIXES and not re.search(rb"(?i)<(!doctype html|html)", start):
        raise InputError("this is not an HTML file")
    path = path.resolve()
    url = f"{SAVED_ORIGIN}/{quote(path.name, errors='replace')}"
    return Source(
        label or str(path), file_name(path.stem), url, str(path.parent), partial(_beside, path, url)
    )


def file_name(text: str) -> str:
    """Text made safe as the stem of a file on any system."""
    safe = re.sub(r'[\x00-\x1f<>:"/\\|?*\ud800-\udfff]+', "-", text).strip(". ")
    return safe.encode()[:200].decode(errors="ignore") or "page"


def as_utf8(raw: bytes, charset: str = "") -> bytes:
    """An HTML document in UTF-8. `charset` is what its HTTP header declared."""
    # Sites cut summaries off in the middle of a character, which must not spoil the rest of the page.
    lenient = raw.decode(errors="replace")
    if len(lenient) - len(lenient.encode("ascii", "ignore")) >= 4 * lenient.count("\ufffd") > 0:
        return lenient.encode()
    dammit = UnicodeDammit(
        raw, user_encodings=["utf-8", charset or "utf-8"], is_html=True, smart_quotes_to="xml"
    )
    return (dammit.unicode_markup or "").encode(errors="replace")


def owns(page: Path, folder: str) -> bool:
    """Whether a folder is the one that a browser saved with a page: `_files`, `-Dateien` and so on."""
    return re.fullmatch(rf"{re.escape(page.stem)}[_.-][^\W\d]+", folder) is not None


def _beside(page: Path, page_url: str, url: str, kind: str) -> Resource | None:
    """The page, anything in its own `<name>_files` folder, and styles and pictures from around it."""
    if url == page_url:
        return Resource(page.read_bytes(), "text/html")
    if not url.startswith(f"{SAVED_ORIGIN}/"):
        return None
    try:
        path = (page.parent / unquote(urlsplit(url).path).lstrip("/")).resolve()
        parts = path.relative_to(page.parent).parts
        if not path.is_file() or path.stat().st_size > limits.DOCUMENT_BYTES:
            return None
    except (OSError, ValueError):
        return None
    media_type = mimetypes.guess_type(path.name.removesuffix(".download"))[0] or ""
    own = len(parts) > 1 and owns(page, parts[0])
    shared = kind in _SHARED_TYPES and media_type.startswith(_SHARED_TYPES[kind])
    if any(part.startswith(".") for part in parts) or not (own or shared or parts[0] == "assets"):
        return None
    return Resource(path.read_bytes(), "text/css" if kind == "Stylesheet" else media_type)

"""An MHTML file. It is unpacked and served, since Chromium runs no timer in one that it opens itself."""

import email.errors
import re
from email.message import Message
from email.policy import Compat32
from functools import lru_cache, partial
from pathlib import Path
from urllib.parse import urljoin

from annotator.capture import limits
from annotator.capture.sources import HTML_TYPES, SAVED_ORIGIN, Resource, Source, file_name
from annotator.capture.urls import archive_key
from annotator.discourse.errors import InputError

_CID_PATH = "/.cid/"
_CID = re.compile(rb"""(?<=["'=(])cid:""")
_LONGEST_TYPE = 2000


class _Bounded(Compat32):
    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        """Reading a type's parameters takes time by the square of its length."""
        name, value = super().header_source_parse(sourcelines)
        return name, value[:_LONGEST_TYPE] if name.lower() == "content-type" else value


def from_file(path: Path, label: str) -> Source:
    limits.check_bytes(path.stat().st_size, limits.DOWNLOAD_BYTES)
    url, _ = _unpack(path, path.stat().st_mtime_ns)
    return Source(label, file_name(path.stem), url, str(path), partial(_part, path), is_archive=True)


def _part(path: Path, url: str, _kind: str) -> Resource | None:
    _, parts = _unpack(path, path.stat().st_mtime_ns)
    return parts.get(archive_key(f"cid:{url.partition(_CID_PATH)[2]}" if _CID_PATH in url else url))


@lru_cache(maxsize=limits.TABS + 1)
def _unpack(path: Path, _modified: int) -> tuple[str, dict[str, Resource]]:
    """The page's URL, and the parts by key. Only the files in hand are kept in memory."""
    raw = path.read_bytes().removeprefix(b"\xef\xbb\xbf").lstrip()
    try:
        message = email.message_from_bytes(raw, policy=_Bounded())
        leaves = [part for part in message.walk() if not part.is_multipart()]
    except (RecursionError, ValueError) as error:
        raise InputError("this MHTML file is damaged") from error
    root = next((part for part in leaves if part.get_content_type() in HTML_TYPES), None)
    if root is None:
        raise InputError("this MHTML file holds no web page")
    if any(isinstance(defect, email.errors.CloseBoundaryNotFoundDefect) for defect in message.defects):
        raise InputError("this MHTML file is cut short")
    url = _location(root, f"{SAVED_ORIGIN}/")
    if not url.startswith(("http://", "https://")):
        url = f"{SAVED_ORIGIN}/"
    parts = {archive_key(url): _resource(root)}
    for part in leaves:
        resource = _resource(part)
        for name in (_location(part, url), f"cid:{str(part['Content-ID']).strip('<> ')}"):
            parts.setdefault(archive_key(name), resource)
    return url, parts


def _location(part: Message, base: str) -> str:
    stated = re.sub(r"\r?\n\s*", "", str(part["Content-Location"] or "")).strip()
    try:
        return urljoin(base, stated.replace("file://", SAVED_ORIGIN))
    except ValueError:
        return base


def _resource(part: Message) -> Resource:
    body = part.get_payload(decode=True)
    assert isinstance(body, bytes), "a leaf's payload is bytes"
    if part.get_content_maintype() == "text":
        # A page on the web can refer to neither scheme. Chromium writes shadow trees under an older name.
        body = _CID.sub(_CID_PATH.encode(), body).replace(b'"file://', f'"{SAVED_ORIGIN}'.encode())
        body = body.replace(b"<template shadowmode=", b"<template shadowrootmode=")
    return Resource(body, f"{part.get_content_type()}; charset={part.get_content_charset('utf-8')}")

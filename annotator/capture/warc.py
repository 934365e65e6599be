"""WARC files, alone or in a WACZ. Records are indexed once, and read when the browser asks for them."""

import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urljoin

from annotator.capture import limits
from annotator.capture.sources import HTML_TYPES, Resource, Source, name_for
from annotator.capture.urls import archive_key, host_of
from annotator.discourse.errors import InputError

_MOST_REDIRECTS = 10


class _Record(NamedTuple):
    url: str
    path: Path
    offset: int
    content_type: str


def from_file(path: Path, label: str) -> list[Source | InputError]:
    """A page for each HTML response."""
    return _Index([path]).sources(label, None)


def from_wacz(folder: Path, label: str) -> list[Source | InputError]:
    """The pages that an unpacked WACZ lists, else all that it has."""
    listed = []
    for file in sorted(folder.glob("pages/*.jsonl"), reverse=True):
        for line in file.read_bytes().splitlines():
            with suppress(ValueError, RecursionError, KeyError, TypeError):
                listed.append(str(json.loads(line)["url"]))
    return _Index(sorted(folder.glob("archive/*.warc*"))).sources(label, listed or None)


class _Index:
    def __init__(self, paths: Iterable[Path]) -> None:
        self._records: dict[str, _Record] = {}
        self._by_digest: dict[str, _Record] = {}
        self._aliases: dict[str, str] = {}
        """Redirects by key, and revisits by the digest of what they repeat."""
        self._frames: set[str] = set()
        self._is_cut_short = False
        size = 0
        for path in paths:
            with _reading(path) as records:
                for record in records:
                    size += record.length or 0
                    limits.check_bytes(size, limits.ARCHIVE_BYTES)
                    offset = records.get_record_offset()
                    # That has read the record to its end, unless the file ends first.
                    if getattr(record.raw_stream, "limit", 0):
                        self._is_cut_short = True
                    else:
                        self._note(record, path, offset)

    def sources(self, label: str, urls: list[str] | None) -> list[Source | InputError]:
        found = filter(
            None, map(self._find, urls or [key for key in self._records if key not in self._frames])
        )
        pages = [
            record.url
            for record in dict.fromkeys(found)
            if record.content_type.lower().startswith(HTML_TYPES)
        ]
        if not pages:
            raise InputError("this archive holds no web page")
        sources = [
            Source(
                f"{label}: {url}", name_for(url), url, f"{label} {host_of(url)}", self._read, is_archive=True
            )
            for url in pages
        ]
        return [
            *sources,
            *[InputError(f"{label}: it is cut short, so pages may be missing")] * self._is_cut_short,
        ]

    def _note(self, record: Any, path: Path, offset: int) -> None:
        url = (record.rec_headers.get_header("WARC-Target-URI") or "").strip("<>")
        if not url.startswith(("http://", "https://")):
            return
        key, http, digest = (
            archive_key(url),
            record.http_headers,
            record.rec_headers.get_header("WARC-Payload-Digest"),
        )
        if record.rec_type == "request":
            if http and http.get_header("Sec-Fetch-Dest") not in (None, "document"):
                self._frames.add(key)
        elif http and http.get_statuscode().startswith("3") and http.get_header("Location"):
            self._aliases.setdefault(key, archive_key(urljoin(url, http.get_header("Location"))))
        elif record.rec_type == "revisit":
            self._aliases.setdefault(key, digest)
        elif record.rec_type == "resource" or (
            record.rec_type == "response" and http and http.get_statuscode() == "200"
        ):
            content_type = http.get_header("Content-Type", "") if http else record.content_type
            self._by_digest[digest] = self._records.setdefault(
                key, _Record(url, path, offset, content_type or "")
            )

    def _find(self, url: str) -> _Record | None:
        key = url if url in self._records else archive_key(url)
        for _ in range(_MOST_REDIRECTS):
            if record := self._records.get(key) or self._by_digest.get(key):
                return record
            key = self._aliases.get(key) or ""
        return None

    def _read(self, url: str, _kind: str) -> Resource | None:
        if (record := self._find(url)) is None:
            return None
        with _reading(record.path, record.offset) as records:
            body = next(records).content_stream().read(limits.DOCUMENT_BYTES + 1)
        limits.check_bytes(len(body), limits.DOCUMENT_BYTES)
        return Resource(body, record.content_type)


@contextmanager
def _reading(path: Path, offset: int = 0) -> Iterator[Any]:
    from warcio.archiveiterator import ArchiveIterator
    from warcio.exceptions import ArchiveLoadFailed

    with path.open("rb") as file:
        file.seek(offset)
        try:
            records = ArchiveIterator(file)
            # Its warning about a record of the wrong length would print the file's own bytes.
            records.INC_RECORD = ""
            yield records
        except (ArchiveLoadFailed, zlib.error, EOFError, ValueError, AttributeError) as error:
            reason = " ".join(str(error).split())[:90]
            raise InputError(f"this is not a readable WARC file ({reason})") from error

"""From what a person names to the pages that it stands for."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from annotator.capture import limits, mhtml, saved, sitemaps, urls, warc
from annotator.capture.crawl import Target
from annotator.capture.sitemaps import Sitemap
from annotator.capture.sources import HTML_SUFFIXES, Source
from annotator.capture.zips import Unzipper
from annotator.discourse.errors import InputError, naming
from annotator.formats.tables import decode
from annotator.pipeline.batches import Outcome


class SavedSitemap(NamedTuple):
    label: str
    sitemap: Sitemap


Input = Source | Target | SavedSitemap | Outcome
"""A saved page, a URL, a sitemap file, or the failure of something that is none of them."""

_MHTML, _WARC, _ZIP = (".mhtml", ".mht"), (".warc", ".warc.gz"), (".zip", ".wacz")
_LISTS, _SITEMAPS = (".txt", ".csv", ".tsv"), (".xml", ".xml.gz")
SUFFIXES = (*HTML_SUFFIXES, *_MHTML, *_WARC, *_ZIP, *_LISTS, *_SITEMAPS)
_MOST_NESTED_ZIPS = 3


@contextmanager
def scratch_unzipper() -> Iterator[Unzipper]:
    """Pages from a zip can be captured until the block ends."""
    with TemporaryDirectory(prefix="webdp-") as scratch:
        yield Unzipper(Path(scratch))


def inputs_in(given: Iterable[str], unzipper: Unzipper) -> list[Input]:
    """The pages in URLs, lists of them, sitemaps, saved files, archives, and folders or zips of those."""
    found = [
        item
        for name in given
        for item in ([Target(name)] if urls.is_url(name) else expand(Path(name), name, unzipper))
    ]
    return list(dict.fromkeys(found))


def hosts_of(inputs: Iterable[Input]) -> frozenset[str]:
    """The hosts of the URLs that were asked for. Whoever runs the program may name a local one."""
    hosts = set()
    for item in inputs:
        with suppress(InputError):
            if isinstance(item, Target):
                hosts.add(urls.host_of(item.url))
    return frozenset(hosts)


def expand(path: Path, label: str, unzipper: Unzipper, zips: int = 0) -> list[Input]:
    try:
        with naming(label):
            return (
                _in_folder(path, label, unzipper, zips)
                if path.is_dir()
                else _in_file(path, label, unzipper, zips)
            )
    except InputError as error:
        return [Outcome.of(error)]


def pages_below(folder: Path) -> Iterator[Path]:
    """The files that hold pages. A saved page's own folder has its frames, which are not pages."""
    inside = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    files = [
        path
        for path in inside
        if path.name.lower().endswith((*HTML_SUFFIXES, *_MHTML, *_WARC, *_ZIP)) and path.is_file()
    ]
    yield from files
    for path in inside:
        if path.is_dir() and not path.is_symlink() and not saved.has_owner(path):
            yield from pages_below(path)


def lists_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.name.lower().endswith(_LISTS + _SITEMAPS))


def _in_folder(folder: Path, label: str, unzipper: Unzipper, zips: int) -> list[Input]:
    """Lists are read only from a folder that has no page, as text files beside pages are notes."""
    files = list(pages_below(folder)) or lists_in(folder)
    if not files:
        raise InputError("there is no saved page or archive in it")
    return [
        item
        for file in files
        for item in expand(file, f"{label.rstrip('/')}/{file.relative_to(folder).as_posix()}", unzipper, zips)
    ]


def _in_file(path: Path, label: str, unzipper: Unzipper, zips: int) -> list[Input]:
    name = path.name.lower()
    if name.endswith(_MHTML):
        return [mhtml.from_file(path, label)]
    if name.endswith(_WARC):
        return _with_faults(warc.from_file(path, label))
    if name.endswith(_ZIP):
        if zips == _MOST_NESTED_ZIPS:
            raise InputError(f"zips are unpacked only {_MOST_NESTED_ZIPS} deep")
        folder = unzipper.unzip(path)
        return (
            _with_faults(warc.from_wacz(folder, label))
            if name.endswith(".wacz")
            else _in_folder(folder, label, unzipper, zips + 1)
        )
    if name.endswith(_SITEMAPS):
        return [SavedSitemap(label, sitemaps.parse(path.read_bytes()))]
    if not name.endswith(_LISTS):
        return [saved.from_file(path, label)]
    limits.check_bytes(path.stat().st_size, limits.DOCUMENT_BYTES)
    if listed := urls.urls_in(decode(path.read_bytes()), is_table=name.endswith(".csv")):
        return [Target(url) for url in listed]
    raise InputError("there is no URL in it")


def _with_faults(found: list[Source | InputError]) -> list[Input]:
    return [Outcome.of(item) if isinstance(item, InputError) else item for item in found]

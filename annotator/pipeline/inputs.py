"""From what a person names to the pages that it stands for."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from annotator.capture import sources
from annotator.capture.sources import Source
from annotator.discourse.errors import InputError, naming
from annotator.formats.tables import decode
from annotator.pipeline.batches import Outcome


def sources_in(given: Iterable[str]) -> tuple[list[Source], list[Outcome]]:
    """The pages in URLs, files, folders and lists of URLs, and a failure for each that is no use."""
    found: list[Source] = []
    faults: list[Outcome] = []
    pending = list(given)[::-1]
    while pending:
        name = pending.pop()
        try:
            with naming(name):
                if sources.is_url(name):
                    found.append(sources.from_url(name))
                elif (path := Path(name)).is_dir():
                    pending += [str(file) for file in _pages_in(path)][::-1] or _refuse(
                        "there is no HTML file in it"
                    )
                elif path.suffix.lower() in (".txt", ".csv"):
                    urls = filter(sources.is_url, sources.urls_in(decode(path.read_bytes())))
                    pending += list(urls)[::-1] or _refuse("there is no URL in it")
                else:
                    found.append(sources.from_file(path))
        except InputError as error:
            faults.append(Outcome.of(error))
    return found, faults


def _pages_in(folder: Path) -> Iterator[Path]:
    """A saved page's own folder holds its frames, which are not pages."""
    inside = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    pages = [path for path in inside if path.suffix.lower() in sources.HTML_SUFFIXES and path.is_file()]
    yield from pages
    for path in inside:
        if (
            path.is_dir()
            and not path.is_symlink()
            and not any(sources.owns(page, path.name) for page in pages)
        ):
            yield from _pages_in(path)


def _refuse(reason: str) -> list[str]:
    raise InputError(reason)

"""Parsing pages and WebDocs documents into a folder of WebDocs files."""

from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from annotator.capture.browser import Browser
from annotator.capture.sources import Source, is_url
from annotator.discourse.blocks import Block, standalone
from annotator.discourse.errors import InputError
from annotator.formats import dataset, webdocs
from annotator.formats.dataset import Entry
from annotator.parsing.anchors import anchor
from annotator.parsing.tree import Parser
from annotator.pipeline.batches import Outcome, each
from annotator.pipeline.datasets import capture_page_of
from annotator.pipeline.inputs import sources_in
from annotator.pipeline.pages import parse_page


def inputs_in(given: Iterable[str]) -> tuple[list[Source | Entry], list[Outcome]]:
    """As `sources_in`, but a WebDocs file, or a folder that has some, stands for its documents."""
    documents = {name: [] if is_url(name) else _documents(Path(name)) for name in given}
    sources, faults = sources_in(name for name, entries in documents.items() if not entries)
    return [*sources, *(entry for entries in documents.values() for entry in entries)], faults


def parse_into(
    folder: Path, inputs: list[Source | Entry], pages: Path | None, parser: Parser, browser: Browser
) -> Iterator[Outcome]:
    """Write `<name>.tsv` for each input. Inputs of the same name get `-2`, `-3` and so on."""

    def parse(given: Source | Entry) -> list[Block]:
        if isinstance(given, Source):
            _, snapshot, blocks = parse_page(browser, given, parser)
            return standalone(blocks, snapshot.layout)
        if given.path.resolve().parent == folder.resolve():
            raise InputError(f"{given.path}: the output would overwrite it; choose another folder")
        blocks = webdocs.read(given.path, labels=False)
        layout = capture_page_of(browser, given.name, pages).layout if pages else None
        return standalone(parser.complete(anchor(blocks, layout) if layout else blocks, layout), layout)

    taken: set[str] = set()
    for given, tree in zip(inputs, each(parse, inputs), strict=True):
        candidates = (given.name if number == 1 else f"{given.name}-{number}" for number in count(1))
        name = next(name for name in candidates if name.casefold() not in taken)
        taken.add(name.casefold())
        if isinstance(tree, InputError):
            yield Outcome.of(tree)
            continue
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.tsv").write_bytes(webdocs.serialise(tree))
        yield Outcome(
            "done", "" if name == given.name else f"{given.label} is {name}.tsv, as its name was taken"
        )


def _documents(path: Path) -> list[Entry]:
    """A .txt file may be a list of URLs, and a folder of pages may have notes in it."""
    try:
        entries = dataset.entries(path)
    except InputError:
        return []
    if path.is_file() and path.suffix.lower() == ".tsv":
        return entries
    return entries if any(webdocs.is_document(entry.path) for entry in entries) else []

"""Parsing pages and WebDocs documents into a folder of WebDocs files."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from annotator.capture.urls import is_url
from annotator.discourse.blocks import Block, standalone
from annotator.discourse.errors import InputError
from annotator.discourse.wording import numbered
from annotator.formats import dataset, webdocs
from annotator.formats.dataset import Entry
from annotator.parsing.anchors import anchor
from annotator.pipeline.batches import Outcome, each
from annotator.pipeline.datasets import capture_page_of
from annotator.pipeline.gathering import Gatherer
from annotator.pipeline.inputs import Input


def documents_in(name: str) -> list[Entry]:
    """The WebDocs documents that a name stands for, if any: a .txt file may be a list of URLs instead."""
    try:
        entries = [] if is_url(name) else dataset.entries(Path(name))
    except InputError:
        return []
    return entries if any(webdocs.is_document(entry.path) for entry in entries) else []


def parse_into(
    folder: Path, inputs: Iterable[Input], documents: Iterable[Entry], pages: Path | None, gatherer: Gatherer
) -> Iterator[Outcome]:
    """Write `<name>.tsv` for each page and document. Those of the same name get `-2`, `-3` and so on."""
    taken: set[str] = set()

    def write(label: str, wanted: str, tree: list[Block]) -> Outcome:
        name = next(name for name in numbered(wanted) if name.casefold() not in taken)
        taken.add(name.casefold())
        folder.mkdir(parents=True, exist_ok=True)
        path, body = folder / f"{name}.tsv", webdocs.serialise(tree)
        notes = [] if name == wanted else [f"{label} is {path.name}, as its name was taken"]
        # What is there may be someone's labels.
        if path.exists() and path.read_bytes() != body:
            spare = next(
                spare for old in numbered(f"{path.name}.old") if not (spare := folder / old).exists()
            )
            notes.append(f"The earlier {path} is kept as {path.replace(spare).name}")
        path.write_bytes(body)
        return Outcome("done", "; ".join(notes))

    def parse(entry: Entry) -> tuple[Entry, list[Block]]:
        if entry.path.resolve().parent == folder.resolve():
            raise InputError(f"{entry.path}: the output would overwrite it; choose another folder")
        blocks = webdocs.read(entry.path, labels=False)
        layout = capture_page_of(gatherer.browser, entry, pages).layout if pages else None
        return entry, standalone(
            gatherer.parser().complete(anchor(blocks, layout) if layout else blocks, layout), layout
        )

    for parsed in each(parse, documents):
        yield (
            Outcome.of(parsed)
            if isinstance(parsed, InputError)
            else write(str(parsed[0].path), parsed[0].name, parsed[1])
        )
    for page in gatherer.gather_all(inputs):
        if isinstance(page, Outcome):
            yield page
        else:
            yield write(page.source.label, page.source.name, standalone(page.blocks, page.snapshot.layout))

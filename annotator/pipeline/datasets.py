"""WebDocs documents together with their saved pages."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from annotator.capture import saved
from annotator.capture.browser import Browser
from annotator.capture.guard import Network
from annotator.capture.snapshot import Snapshot
from annotator.discourse.blocks import Block, Origins
from annotator.discourse.errors import InputError, naming
from annotator.discourse.rules import check_complete, check_draft
from annotator.discourse.schema import WEBDP, Schema
from annotator.formats import dataset, webdocs
from annotator.formats.dataset import Entry
from annotator.parsing.anchors import anchor
from annotator.parsing.tree import Example
from annotator.pipeline.batches import each
from annotator.pipeline.pages import capture


def read_labelled(path: Path, schema: Schema = WEBDP) -> list[Block]:
    """A document's tree, if it is complete and keeps the schema's rules."""
    blocks = webdocs.read(path, schema)
    with naming(path):
        check_draft(blocks, schema)
        check_complete(blocks)
    return blocks


def read_suggested(path: Path, schema: Schema) -> list[Block]:
    """A model's output, with nothing reviewed. It may lack relations, but must keep the rules."""
    blocks = [replace(block, origins=Origins()) for block in webdocs.read(path, schema)]
    with naming(path):
        check_draft(blocks, schema)
    return blocks


def capture_page_of(browser: Browser, entry: Entry, pages: Path) -> Snapshot:
    path = dataset.page_of(entry, pages)
    with naming(path):
        return capture(browser, saved.from_file(path))


def training_set(folder: Path, pages: Path | None) -> tuple[list[Entry], Path | None]:
    """A dataset's train/ documents, or those of a folder that is named itself, and where their pages are."""
    entries = dataset.entries(folder)
    if any(entry.path.parent != folder for entry in entries) and folder.is_dir():
        entries = [entry for entry in entries if entry.split == "train"]
    if not entries:
        raise InputError(f"{folder}: there is no document in its train folder")
    beside = entries[0].path.absolute().parent.parent / "pages"
    return entries, pages or (beside if entries[0].split and beside.is_dir() else None)


def load_examples(entries: Sequence[Entry], pages: Path | None) -> Iterator[Example | InputError]:
    """Each document, on its page if the folder has it. Pages are opened offline."""

    def load(entry: Entry) -> Example:
        blocks = read_labelled(entry.path)
        if pages is None or not dataset.page_of(entry, pages).exists():
            return Example(entry.name, blocks, None)
        layout = capture_page_of(browser, entry, pages).layout
        return Example(entry.name, anchor(blocks, layout), layout)

    with Browser(Network(offline=True)) as browser:
        yield from each(load, entries)


def examples(folder: Path, split: str) -> Iterator[Example]:
    """One folder of a dataset, with the dataset's pages. Raises InputError for a malformed document."""
    for example in load_examples(dataset.entries(folder / split), folder / "pages"):
        if isinstance(example, InputError):
            raise example
        yield example

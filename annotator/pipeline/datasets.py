"""Imported documents together with their saved pages. Browser and models are loaded only if used."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from annotator.capture.snapshot import Snapshot
from annotator.discourse.blocks import Block, Origins, bare, content_of, kept
from annotator.discourse.errors import InputError, naming
from annotator.discourse.layout import PICTURE, Layout
from annotator.discourse.relabelling import renamed
from annotator.discourse.rules import check_complete, check_draft
from annotator.discourse.schema import WEBDP, Schema
from annotator.formats import dataset, incoming, jsonl, labels, webdocs
from annotator.formats.dataset import Entry
from annotator.pipeline.batches import each

if TYPE_CHECKING:
    from annotator.capture.browser import Browser
    from annotator.parsing.tree import Example


def read_labelled(path: Path, schema: Schema = WEBDP) -> list[Block]:
    """A document's tree, if it is complete and keeps the schema's rules."""
    return read_entry(Entry(path, None), schema)


def read_entry(entry: Entry, schema: Schema, *, is_suggestion: bool = False) -> list[Block]:
    """A document that keeps the rules. A model's output may lack relations, and has nothing reviewed."""
    with naming(entry.place):
        if entry.line:
            document = jsonl.parse(incoming.line_of(entry))
            if document.about.draft and not is_suggestion:
                raise InputError("it is a draft, which nobody submitted")
            blocks = renamed(document.blocks, schema)
        else:
            blocks = webdocs.parse(entry.path.read_bytes(), schema)
        check_draft(jsonl.without_page(blocks), schema)
        if is_suggestion:
            return [replace(block, origins=Origins()) for block in blocks]
        check_complete(blocks)
    return blocks


def placed(blocks: list[Block], layout: Layout | None) -> list[Block]:
    """Imported blocks on their page: at the ranges that they came with if those hold, else where found."""
    if layout is None:
        return jsonl.without_page(blocks)
    from annotator.parsing.anchors import anchor

    spans = sorted(span for block in blocks for span in block.ranges)
    edges = [0, *(edge for span in spans for edge in span), len(layout.stream)]
    if spans and edges == sorted(edges) and all(_is_at_its_ranges(block, layout) for block in blocks):
        return blocks
    return anchor(kept(blocks), layout)


def _is_at_its_ranges(block: Block, layout: Layout) -> bool:
    content = content_of(block, None)
    there = "".join(layout.stream[start:end] for start, end in block.ranges).replace(PICTURE, "")
    is_same = bare(there) == ("" if content.picture else bare(content.text))
    return not block.ranges or (is_same and all(start < end for start, end in block.ranges))


def capture_page_of(browser: "Browser", entry: Entry, pages: Path) -> Snapshot:
    from annotator.capture import saved
    from annotator.pipeline.pages import capture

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


def scored_set(folder: Path) -> tuple[str, list[Entry]]:
    """A dataset's test/ documents if it has any, else those of dev/."""
    entries = [entry for entry in dataset.entries(folder) if entry.path.parent.parent == folder]
    for split in ("test", "dev"):
        if found := [entry for entry in entries if entry.split == split]:
            return split, found
    raise InputError(f"{folder}: there is no document in its test or dev folder to score on")


def schema_of(folder: Path) -> Schema:
    """The labels of a dataset's labels.json, else the paper's."""
    return labels.near(folder) or WEBDP


def load_examples(
    entries: Sequence[Entry], pages: Path | None, schema: Schema = WEBDP
) -> Iterator["Example | InputError"]:
    """Each document, on its page if the folder has it. Pages are opened offline."""
    from annotator.capture.browser import Browser
    from annotator.capture.guard import Network
    from annotator.parsing.tree import Example

    def load(entry: Entry) -> Example:
        blocks = read_labelled(entry.path, schema)
        if pages is None or not dataset.page_of(entry, pages).exists():
            return Example(entry.name, blocks, None)
        layout = capture_page_of(browser, entry, pages).layout
        return Example(entry.name, placed(blocks, layout), layout)

    with Browser(Network(offline=True)) as browser:
        yield from each(load, entries)


def examples(folder: Path, split: str) -> Iterator["Example"]:
    """One folder of a dataset, with the dataset's pages. Raises InputError for a malformed document."""
    for example in load_examples(dataset.entries(folder / split), folder / "pages"):
        if isinstance(example, InputError):
            raise example
        yield example

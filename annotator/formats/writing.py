"""A dataset being written, in any of the formats."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from annotator.discourse.schema import Schema
from annotator.formats import conllu, hub, jsonl, labels, markdown, webdocs
from annotator.formats.card import Card
from annotator.formats.dataset import INDEX, SPLITS
from annotator.formats.documents import Document
from annotator.formats.folders import Files

Format = Literal["webdocs", "jsonl", "conllu", "markdown"]


class _Shape(NamedTuple):
    path: str
    """Without `{name}`, a split's documents share a file."""
    serialise: Callable[[Document], bytes]
    description: str


_SHAPES: dict[Format, _Shape] = {
    "webdocs": _Shape(
        "{split}/{name}.tsv", lambda document: webdocs.serialise(document.blocks), "WebDocs, a row a block"
    ),
    "jsonl": _Shape("{split}.jsonl", jsonl.serialise, "JSON Lines, a line a page"),
    "conllu": _Shape("{split}.conllu", conllu.serialise, "CoNLL-U, a sentence a page and a token a block"),
    "markdown": _Shape("{split}/{name}.md", markdown.serialise, "an outline of each page"),
}
_BESIDE = {
    INDEX: "each page's title and address, and whether it was assisted",
    labels.FILE: "the labels",
    "pages": "the saved pages",
    "drafts": "**drafts**, which nobody has submitted, by annotator. No figure here counts them",
    "overlap": "each annotator's own labelling of the pages that several labelled, as it stood before any "
    "feedback. `webdp score` compares two of its folders",
    "report": "the agreement report",
    "revisions.jsonl": "whose work, and which revision of it, stands for each page",
    "GUIDELINE.md": "the guideline",
    "DAMAGED.txt": "the pages that are missing, because their stored data could not be read",
}


class Writer(Files):
    def __init__(self, folder: Path, format_name: Format, schema: Schema) -> None:
        super().__init__(folder)
        self.format, self.card = format_name, Card(schema)

    def document(self, document: Document) -> None:
        self.aside("", document, self.format)
        self.append(INDEX, msgspec.json.encode(document.about) + b"\n")
        self.card.count(document)

    def aside(self, folder: str, document: Document, format_name: Format) -> None:
        """A document that is no part of the splits, in a folder that ends with a slash."""
        shape = _SHAPES[format_name]
        name = folder + shape.path.format(split=document.about.split, name=document.about.name)
        (self.add if "{name}" in shape.path else self.append)(name, shape.serialise(document))

    def conclude(self, agreement: str = "", preface: str = "", **more: object) -> None:
        """Write the labels, the card and the manifest, to which `more` is added."""
        shape = _SHAPES[self.format]
        self.add(labels.FILE, labels.serialise(self.card.schema))
        files = [f"`{shape.path.format(split='<split>', name='<name>')}`: {shape.description}"]
        files += [f"`{name}`: {what}" for name, what in _BESIDE.items() if (self.folder / name).exists()]
        text = self.card.text([*files, "`manifest.json`: the SHA-256 of every file"], agreement, preface)
        if self.format == "jsonl":
            self.add("README.md", (hub.front_matter(filter(self.card.pages.get, SPLITS)) + text).encode())
        else:
            self.add("DATACARD.md", text.encode())
        for split in SPLITS if self.format == "webdocs" else ():
            (self.folder / split).mkdir(exist_ok=True)
        self.finish(self.format, **more)

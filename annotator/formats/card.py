"""The data card: what a dataset holds, and what its figures do not show.

It says only what the files beside it bear out, so that a dataset which is imported and exported again has
the same card.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from annotator.discourse.schema import WEBDP, Schema
from annotator.discourse.wording import counted
from annotator.formats.dataset import SPLITS
from annotator.formats.documents import Document
from annotator.formats.markdown import plain
from annotator.formats.webdocs import LOADER_LIMIT

_OPENING = """\
# Data card

The discourse structure of web pages: each page is cut into blocks, and each block has a parent and a sibling,
as in Liu et al., *WebDP: Understanding Discourse Structures in Semi-Structured Web Documents*. Written by the
WebDP annotator, which does not know who or what made any labels that were imported into it."""
_ASSISTED = """\
A page is *assisted* if a parser's suggestions were shown to someone whose work it rests on. Such labels lean
towards that parser, and a test set of them flatters it. Imported pages count only if their dataset
said so."""
_SHARED_CUT = """\
Block agreement starts from one shared automatic cut: everyone who labels a page here begins with the same
blocks (for an imported page, those that it came with). So block F1 is higher than if each had cut it
alone."""
_RIGHTS = """\
The pages' text belongs to its publishers, and may hold personal data. Annotators' names and notes are left
out, and sharing and tracking tokens are dropped from the pages' addresses."""


@dataclass
class Card:
    schema: Schema
    pages: Counter[str] = field(default_factory=Counter)
    blocks: Counter[str] = field(default_factory=Counter)
    assisted: Counter[str] = field(default_factory=Counter)
    relations: Counter[str | None] = field(default_factory=Counter)
    too_long: int = 0

    def count(self, document: Document) -> None:
        split, tree = document.about.split, [block for block in document.blocks if not block.left_out]
        self.pages[split] += 1
        self.blocks[split] += len(tree)
        self.assisted[split] += document.about.assisted
        self.too_long += len(tree) > LOADER_LIMIT
        self.relations.update([block.parent_relation for block in tree])
        self.relations.update([block.sibling_relation for block in tree])

    def unknown_to_loader(self) -> list[str]:
        known = {relation.name for relation in WEBDP.parent_relations + WEBDP.sibling_relations}
        return sorted(name for name in self.relations if name and name not in known)

    def text(self, files: Iterable[str], agreement: str = "", preface: str = "") -> str:
        """`files` describes each file or folder. `agreement` and `preface` are a release's."""
        parts = [
            _OPENING,
            preface,
            "## Splits",
            table(("Split", "Pages", "Blocks", "Assisted pages"), map(self._split, SPLITS)),
            _ASSISTED,
            "## Labels",
            table(("Label", "Edge", "Edges", "Meaning"), self._labels()),
            *self._loader_notes(),
            "## Agreement",
            agreement or "Agreement figures, and the labellings behind them, come with a named release.",
            _SHARED_CUT,
            "## Files",
            "\n".join(f"- {line}" for line in files),
            "## Rights and privacy",
            _RIGHTS,
        ]
        return "\n\n".join(filter(None, parts)) + "\n"

    def _split(self, split: str) -> tuple[str, ...]:
        pages, assisted = self.pages[split], self.assisted[split]
        share = f"{assisted:,} ({assisted / pages:.1%})" if pages else "none"
        return split, f"{pages:,}", f"{self.blocks[split]:,}", share

    def _labels(self) -> Iterator[tuple[str, ...]]:
        sides = {"parent": self.schema.parent_relations, "sibling": self.schema.sibling_relations}
        for edge, relations in sides.items():
            for each in relations:
                yield plain(each.name), edge, f"{self.relations[each.name]:,}", plain(each.definition)

    def _loader_notes(self) -> Iterator[str]:
        if unknown := self.unknown_to_loader():
            yield f"The paper's loader does not know these labels: {plain(', '.join(unknown))}."
        if self.too_long:
            yield (
                f"The paper's loader reads only a document's first {LOADER_LIMIT} blocks, "
                f"which cuts {counted(self.too_long, 'document')} short."
            )


def table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, ("---",) * len(headings), *rows))

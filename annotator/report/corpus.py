"""What a set of trees holds: the paper's tables 4 to 6."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from msgspec import Struct, field

from annotator.discourse.relabelling import renames
from annotator.discourse.schema import Schema
from annotator.lazy import np
from annotator.report.outlines import EDGES, Forest, Numbers, Outline

if TYPE_CHECKING:
    from numpy.typing import NDArray

SPREADS = ("page_blocks", "page_tokens", "block_tokens", "distance", "depth")
_OTHER, _LETTER, _IDEOGRAPH = range(3)


class Spread(Struct):
    count: int = 0
    total: int = 0
    most: int = 0

    @property
    def mean(self) -> float | None:
        return round(self.total / self.count, 4) if self.count else None

    def add(self, other: "Spread") -> None:
        self.count += other.count
        self.total += other.total
        self.most = max(self.most, other.most)


class Corpus(Struct):
    """Corpora add up, so that a large one is counted a part at a time."""

    counts: Counter[str] = field(default_factory=Counter)
    """Of pages, blocks, pictures, and roots: the blocks that have no parent."""
    spreads: dict[str, Spread] = field(default_factory=lambda: {name: Spread() for name in SPREADS})
    relations: dict[str, Counter[str]] = field(default_factory=lambda: {edge: Counter() for edge in EDGES})

    def add(self, other: "Corpus") -> None:
        self.counts.update(other.counts)
        for name in SPREADS:
            self.spreads[name].add(other.spreads[name])
        for edge in EDGES:
            self.relations[edge].update(other.relations[edge])


def corpus_of(outlines: Sequence[Outline], schema: Schema) -> Corpus:
    """For trees that keep the rules. A block with no parent has depth 0, and no distance."""
    codes = {"": 0}
    forest = Forest(outlines, codes, renames(schema))
    parents = forest.ends[EDGES[0]]
    children = np.flatnonzero(parents >= 0)
    depths, climbing, above = np.zeros(len(parents), np.int64), children, parents[children]
    while len(climbing):
        depths[climbing] += 1
        above = parents[above]
        climbing, above = climbing[above >= 0], above[above >= 0]
    tokens = _tokens("".join(f"{outline.text}\n" for outline in outlines if outline.size))
    by_page = np.bincount(forest.tree, tokens, len(outlines))
    values = forest.sizes, by_page, tokens, children - parents[children], depths
    uses = {edge: np.bincount(forest.relations[edge], minlength=len(codes)).tolist() for edge in EDGES}
    return Corpus(
        Counter(
            pages=len(outlines),
            blocks=len(parents),
            pictures=int(forest.picture.sum()),
            roots=len(parents) - len(children),
        ),
        {
            name: Spread(len(each), int(each.sum()), int(each.max(initial=0)))
            for name, each in zip(SPREADS, values, strict=True)
        },
        {edge: +Counter({name: uses[edge][at] for name, at in codes.items() if name}) for edge in EDGES},
    )


def _tokens(lines: str) -> Numbers:
    """How many each line has: Chinese or Japanese characters, and runs of other letters and digits."""
    points = np.frombuffer(lines.encode("utf-32-le"), "<u4")
    kinds = _kinds().take(points, mode="clip")
    is_letter = kinds == _LETTER
    begins = (kinds == _IDEOGRAPH) | is_letter
    begins[1:] &= ~(is_letter[1:] & is_letter[:-1])
    return np.diff(np.searchsorted(np.flatnonzero(begins), np.flatnonzero(points == ord("\n"))), prepend=0)


@cache
def _kinds() -> "NDArray[np.uint8]":
    kinds = np.full(0x40001, _OTHER, np.uint8)
    # A variation selector is a mark, but belongs to the emoji before it.
    kinds[:0x20000] = [unicodedata.category(chr(point))[0] in "LMN" for point in range(0x20000)]
    kinds[0xFE00:0xFE10] = _OTHER
    for low, high in ((0x3041, 0x30FB), (0x3400, 0xA000), (0xF900, 0xFB00), (0x20000, 0x40000)):
        kinds[low:high] = _IDEOGRAPH
    return kinds

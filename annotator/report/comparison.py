"""Pairs of trees, lined up block by block. Every figure of a report is counted from these rows."""

from collections.abc import Sequence
from datetime import date
from functools import cached_property

from msgspec import Struct

from annotator.discourse.blocks import bare
from annotator.discourse.relabelling import renames
from annotator.discourse.schema import WEBDP, Schema
from annotator.discourse.scores import match_keys
from annotator.lazy import np
from annotator.report.outlines import EDGES, LOST, NO_EDGE, Flags, Forest, Numbers, Outline, pick

MEASURES = ("blocks_f1", *(f"{edge}_{kind}" for edge in (*EDGES, "overall") for kind in ("uas", "las")))


class Labelling(Struct, frozen=True, gc=False):
    author: int | str
    """Tells apart the labellings of one page."""
    name: str
    outline: Outline


class Pair(Struct, frozen=True, gc=False):
    """Two labellings of a page. Errors, lengths and distances are judged on the first."""

    page: int
    name: str
    first: Labelling
    second: Labelling
    title: str = ""
    batch: str = ""
    split: str = ""
    day: date | None = None
    """When the later of the two was submitted."""
    assisted: bool = False

    @property
    def people(self) -> str:
        return f"{self.first.name} – {self.second.name}"


class Comparison:
    """A row for each block of a first tree, with its match if it has one, then for each other block.

    `a` and `b` are a row's places in the two forests, or -1.
    """

    def __init__(self, pairs: Sequence[Pair], schema: Schema = WEBDP) -> None:
        self.pairs, self.schema, self.renames = pairs, schema, renames(schema)
        self.codes = {"": 0}
        self.first = Forest([pair.first.outline for pair in pairs], self.codes, self.renames)
        self.second = Forest([pair.second.outline for pair in pairs], self.codes, self.renames)
        twin = self._twins()
        self.back = np.full(len(self.second.tree), LOST)
        """For each block of the second forest, its match in the first."""
        self.back[twin[twin >= 0]] = np.flatnonzero(twin >= 0)
        alone = np.flatnonzero(self.back < 0)
        self.a: Numbers = np.concatenate([np.arange(len(twin)), np.full(len(alone), -1)])
        self.b: Numbers = np.concatenate([twin, alone])
        self.pair: Numbers = np.concatenate([self.first.tree, self.second.tree[alone]])
        self.matched: Flags = (self.a >= 0) & (self.b >= 0)

        self.ends = {edge: self._both(self.first.ends[edge], self.second.ends[edge], LOST) for edge in EDGES}
        self.relations = {
            edge: self._both(self.first.relations[edge], self.second.relations[edge], -1) for edge in EDGES
        }
        self.agrees: dict[str, Flags] = {"blocks_f1": self.matched}
        for edge in EDGES:
            mine, theirs = self.ends[edge][0], self.as_first(self.ends[edge][1])
            same = self.agrees[f"{edge}_uas"] = self.matched & (mine == theirs) & (mine != LOST)
            self.agrees[f"{edge}_las"] = same & np.equal(*self.relations[edge])
        for kind in ("uas", "las"):
            self.agrees[f"overall_{kind}"] = np.logical_and(*(self.agrees[f"{e}_{kind}"] for e in EDGES))

    def as_first(self, ends: Numbers) -> Numbers:
        """Ends in the second forest, as places in the first."""
        return np.where(ends == NO_EDGE, NO_EDGE, pick(self.back, ends, LOST))

    @cached_property
    def pages(self) -> Numbers:
        """Each pair's page, numbered from 0."""
        keys = np.array([pair.page for pair in self.pairs], np.int64)
        return np.searchsorted(np.unique(keys), keys)

    @cached_property
    def tallies(self) -> Numbers:
        """For each pair, the fields of its `Tally`."""
        shared = [np.bincount(self.pair[self.agrees[m]], minlength=len(self.pairs)) for m in MEASURES[:5]]
        return np.array([self.first.sizes + self.second.sizes, *shared], np.int64).T

    def page_count(self, rows: Flags) -> int:
        return int(np.count_nonzero(np.bincount(self.pages[self.pair[rows]])))

    def labels(self, edge: str) -> list[str]:
        """The schema's relations, then any other that is in use."""
        used = np.flatnonzero(np.bincount(np.concatenate(self.relations[edge]) + 1)) - 1
        return labels_of(self.schema, edge, [name for name, code in self.codes.items() if code in used])

    def _both(self, mine: Numbers, theirs: Numbers, otherwise: int) -> tuple[Numbers, Numbers]:
        return pick(mine, self.a, otherwise), pick(theirs, self.b, otherwise)

    def _twins(self) -> Numbers:
        twin: Numbers = self.second.starts[self.first.tree] + self.first.number
        for at, pair in enumerate(self.pairs):
            one, other = pair.first.outline, pair.second.outline
            if one.text != other.text or one.size != other.size:
                start = self.first.starts[at]
                twin[start : start + one.size] = -1
                if places := match_keys(_keys(one), _keys(other)):
                    mine, theirs = np.array(places).T
                    twin[start + mine] = self.second.starts[at] + theirs
        return twin


def labels_of(schema: Schema, edge: str, used: Sequence[str]) -> list[str]:
    own = schema.parent_relations if edge == EDGES[0] else schema.sibling_relations
    return list(dict.fromkeys([*(relation.name for relation in own), *sorted(filter(None, used))]))


def _keys(outline: Outline) -> list[str]:
    return list(map(bare, outline.text.split("\n")))[: outline.size]

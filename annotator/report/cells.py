"""The blocks behind a figure. A report counts them and a list shows them by the same rule."""

from collections.abc import Container
from functools import cache
from typing import NamedTuple

from msgspec import Struct

from annotator.discourse.errors import InputError
from annotator.lazy import np
from annotator.report.comparison import MEASURES, Comparison, Pair
from annotator.report.facets import FACETS, Facet
from annotator.report.outlines import EDGES, NO_EDGE, Flags, Line, Numbers, lines_of

NONE, ELSEWHERE = "(no edge)", "(another edge)"
"""What a confusion matrix has besides relations."""
_UNMATCHED, _NONE, _ELSEWHERE, _UNKNOWN = range(-5, -1)


class Cell(Struct, frozen=True, omit_defaults=True):
    """The disagreements in a measure: all, or those that have `key` in the facet `by`.

    `by` may also be "relation"; "shared", for edges that both drew; "matched"; or "confusion", which is
    the blocks where the first side says `key` and the second `other`, whether or not they differ.
    For a page, `other` is the pair.
    """

    measure: str = "overall_las"
    by: str = ""
    key: str = ""
    other: str = ""

    @property
    def edge(self) -> str:
        return self.measure.partition("_")[0]


class Answer(NamedTuple):
    block: Line
    parent: Line | None
    sibling: Line | None


class Disagreement(NamedTuple):
    pair: Pair
    first: Answer | None
    second: Answer | None
    """None for the side that cut the text otherwise, and for both on a page that is withheld."""
    differs: frozenset[str]
    """The measures that it counts against."""


class Cells:
    def __init__(self, compared: Comparison, withheld: Container[int] = ()) -> None:
        self.compared, self.withheld = compared, withheld
        self._facet = cache(lambda by, edge: FACETS[by](compared, edge))
        self._answers = cache(lambda edge: _answers(compared, edge))
        self._lines = cache(lambda at, side: _read(compared, at, side))

    def facet(self, by: str, edge: str = "") -> Facet:
        return self._facet(by, edge if by == "distance" else "")

    def among(self, cell: Cell) -> Flags:
        """The rows that a cell's figure covers."""
        compared, edge = self.compared, cell.edge
        known = ("", *FACETS, "relation", "shared", "matched", "confusion")
        needs_edge = cell.by in ("distance", "relation", "shared", "confusion")
        if cell.measure not in MEASURES or cell.by not in known or (needs_edge and edge not in EDGES):
            raise InputError("The report has no such figure.")
        if cell.by in FACETS:
            keys, codes = self.facet(cell.by, edge)
            rows: Flags = codes == (keys.index(cell.key) if cell.key in keys else len(keys))
            return rows & self.among(Cell(by="pair", key=cell.other)) if cell.other else rows
        if cell.by == "relation":
            mine, theirs = (side == self._code(cell.key) for side in compared.relations[edge])
            return np.asarray(mine | theirs, bool)
        if cell.by == "confusion":
            mine, theirs = self._answers(edge)
            return np.asarray((mine == self._code(cell.key)) & (theirs == self._code(cell.other)), bool)
        if cell.by == "shared":
            return compared.agrees[f"{edge}_uas"] & (compared.ends[edge][0] >= 0)
        return compared.matched if cell.by else np.ones(len(compared.pair), bool)

    def rows(self, cell: Cell) -> Flags:
        among = self.among(cell)
        return among if cell.by == "confusion" else among & ~self.compared.agrees[cell.measure]

    def count(self, cell: Cell) -> int:
        return int(np.count_nonzero(self.rows(cell)))

    def listing(self, cell: Cell, start: int, most: int) -> list[Disagreement]:
        """Pair by pair, in reading order."""
        rows = np.flatnonzero(self.rows(cell))
        rows = rows[np.argsort(self.compared.pair[rows], kind="stable")]
        return [self._disagreement(row) for row in rows[start : start + most].tolist()]

    def _code(self, name: str) -> int:
        return {NONE: _NONE, ELSEWHERE: _ELSEWHERE}.get(name) or self.compared.codes.get(name, _UNKNOWN)

    def _disagreement(self, row: int) -> Disagreement:
        compared, at = self.compared, int(self.compared.pair[row])
        if compared.pairs[at].page in self.withheld:
            return Disagreement(compared.pairs[at], None, None, frozenset())
        first, second = (
            answer_of(self._lines(at, side), int(forest.number[place])) if place >= 0 else None
            for side, forest, place in (
                (0, compared.first, compared.a[row]),
                (1, compared.second, compared.b[row]),
            )
        )
        differs = frozenset(name for name, agrees in compared.agrees.items() if not agrees[row])
        return Disagreement(compared.pairs[at], first, second, differs)


def answer_of(lines: list[Line], number: int) -> Answer:
    block = lines[number]
    parent, sibling = (lines[end] if end >= 0 else None for end in (block.parent, block.sibling))
    return Answer(block, parent, sibling)


def _read(compared: Comparison, at: int, side: int) -> list[Line]:
    pair = compared.pairs[at]
    return lines_of((pair.first, pair.second)[side].outline, compared.renames)


def _answers(compared: Comparison, edge: str) -> tuple[Numbers, Numbers]:
    """Each row's place in the confusion matrix. A relation that a file left empty is one of its own."""
    mine, theirs = (
        np.where(end == NO_EDGE, _NONE, relation)
        for end, relation in zip(compared.ends[edge], compared.relations[edge], strict=True)
    )
    elsewhere = (mine != _NONE) & (theirs != _NONE) & ~compared.agrees[f"{edge}_uas"]
    return np.where(compared.matched, mine, _UNMATCHED), np.where(elsewhere, _ELSEWHERE, theirs)

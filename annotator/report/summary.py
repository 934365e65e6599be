"""A whole report, as values."""

from collections.abc import Container, Sequence
from typing import Any

from msgspec import Struct, to_builtins

from annotator.discourse.schema import WEBDP, Schema
from annotator.discourse.scores import Tally
from annotator.lazy import np
from annotator.report import analysis, chance
from annotator.report.cells import Cells
from annotator.report.comparison import Comparison, Pair
from annotator.report.figures import Figures, figures_of
from annotator.report.intervals import Intervals, intervals, pooled
from annotator.report.outlines import EDGES

PLOTTED = ("length", "distance", "breaks")
_GROUPED = {"pair": "people", "batch": "batch", "split": "split"}


class Group(Struct, frozen=True):
    name: str
    figures: Figures
    intervals: Intervals


class PageScore(Struct, frozen=True):
    pair: Pair
    figures: Figures


class Report:
    """Each part is worked out when it is asked for. Pages in `withheld` count, but show no answers."""

    def __init__(self, pairs: Sequence[Pair], schema: Schema = WEBDP, withheld: Container[int] = ()) -> None:
        self.compared = Comparison(pairs, schema)
        self.cells = Cells(self.compared, withheld)
        self.total = pooled(self.compared)

    def whole(self, name: str = "") -> Group:
        return Group(name, self.total, intervals(self.compared))

    def groups(self, by: str) -> list[Group]:
        """By "pair", "batch" or "split"."""
        names = [getattr(pair, _GROUPED[by]) for pair in self.compared.pairs]
        places = {name: at for at, name in enumerate(sorted(set(names)))}
        codes = np.array([places[name] for name in names])
        return [
            Group(name, pooled(self.compared, codes == at), intervals(self.compared, codes == at))
            for name, at in places.items()
        ]

    def pages(self, start: int = 0, most: int | None = None) -> list[PageScore]:
        """A row for each pair on each page, the least agreed first."""
        tallies = self.compared.tallies
        blocks, shared = tallies[:, 0], tallies[:, 3] + tallies[:, 5]
        order = np.argsort(np.where(blocks > 0, shared / np.maximum(blocks, 1), 2), kind="stable")
        return [
            PageScore(self.compared.pairs[at], figures_of(Tally(*tallies[at].tolist()), 1))
            for at in order[start:][:most].tolist()
        ]

    def corrected(self) -> list[chance.Corrected]:
        return chance.corrected(self.cells)

    def confusion(self, edge: str) -> analysis.Confusion:
        return analysis.confusion(self.cells, edge)

    def by_relation(self, edge: str) -> list[analysis.RelationScore]:
        return analysis.by_relation(self.cells, edge)

    def error_types(self) -> list[analysis.ErrorType]:
        return analysis.error_types(self.cells)

    def plot(self, edge: str, by: str) -> list[analysis.Series]:
        return [analysis.series(self.cells, name, f"{edge}_{name.lower()}", by) for name in ("UAS", "LAS")]

    def plots(self) -> list[analysis.Series]:
        wanted = [*((edge, by) for edge in EDGES for by in PLOTTED), ("overall", "time")]
        return [line for edge, by in wanted for line in self.plot(edge, by) if line.points]

    def summary(self) -> dict[str, Any]:
        """The figures that name no person, page or date."""
        found = {
            "intervals": intervals(self.compared),
            "chance_corrected": self.corrected(),
            "relations": {edge: self.by_relation(edge) for edge in EDGES},
            "confusion": {edge: self.confusion(edge) for edge in EDGES},
            "error_types": self.error_types(),
        }
        return {**to_builtins(self.total), **to_builtins(found)}


def by_assistance(pairs: Sequence[Pair]) -> dict[str, list[Pair]]:
    """The pairs where nobody saw suggestions and those where someone did, if there are both."""
    kinds = {
        name: [pair for pair in pairs if pair.assisted == assisted]
        for name, assisted in (("unassisted", False), ("assisted", True))
    }
    return kinds if all(kinds.values()) else {}


def score_of(figures: Figures, measure: str) -> float | None:
    score: float | None = getattr(getattr(figures, measure.partition("_")[0]), measure.partition("_")[2])
    return score

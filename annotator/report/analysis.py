"""Where two sides differ: confusions, F1 by relation, error types and the series of plots."""

from msgspec import Struct

from annotator.lazy import np
from annotator.report.cells import ELSEWHERE, NONE, Cell, Cells
from annotator.report.facets import ERROR_TYPES
from annotator.report.figures import percentage


class Confusion(Struct, frozen=True):
    """Matched blocks, by the first side's answer (rows) and the second's (columns)."""

    rows: list[str]
    columns: list[str]
    counts: list[list[int]]


class RelationScore(Struct, frozen=True):
    relation: str
    first: int
    second: int
    shared: int
    """Edges that both drew, and gave this relation."""
    f1: float | None
    pages: int
    disagreements: int


class ErrorType(Struct, frozen=True):
    name: str
    count: int
    share: float | None


class Point(Struct, frozen=True):
    key: str
    score: float | None
    pages: int
    disagreements: int


class Series(Struct, frozen=True):
    """One line of a plot. Lines of several measures, or of several comparisons, can share a plot."""

    name: str
    measure: str
    by: str
    points: list[Point]


def confusion(cells: Cells, edge: str) -> Confusion:
    compared = cells.compared
    sides = zip(compared.ends[edge], compared.relations[edge], strict=True)
    unnamed = [""] if any(((ends >= 0) & (relations == 0)).any() for ends, relations in sides) else []
    rows = [*compared.labels(edge), *unnamed, NONE]
    columns = [*rows, ELSEWHERE]
    counts = [
        [cells.count(Cell(f"{edge}_las", "confusion", row, other)) for other in columns] for row in rows
    ]
    return Confusion(rows, columns, counts)


def by_relation(cells: Cells, edge: str) -> list[RelationScore]:
    compared, found = cells.compared, []
    for name in compared.labels(edge):
        cell = Cell(f"{edge}_las", "relation", name)
        rows, differing = cells.among(cell), cells.count(cell)
        code, shared = compared.codes.get(name, -2), int(np.count_nonzero(rows)) - differing
        first, second = (int(np.count_nonzero(side == code)) for side in compared.relations[edge])
        f1 = percentage(2 * shared, first + second)
        found.append(RelationScore(name, first, second, shared, f1, compared.page_count(rows), differing))
    return found


def error_types(cells: Cells) -> list[ErrorType]:
    counts = {name: cells.count(Cell("subordinating_uas", "error", name)) for name in ERROR_TYPES}
    return [ErrorType(name, count, percentage(count, sum(counts.values()))) for name, count in counts.items()]


def series(cells: Cells, name: str, measure: str, by: str) -> Series:
    """Scores pooled over the blocks of each group. By distance, they are shares of the first side's edges."""
    compared, (edge, _, kind) = cells.compared, measure.partition("_")
    parts = [f"{each}_{kind}" for each in compared.ends] if edge == "overall" else [measure]
    points = []
    for key in cells.facet(by, edge).keys:
        cell = Cell(measure, by, key)
        rows = cells.among(cell)
        shared = sum(np.count_nonzero(rows & compared.agrees[part]) for part in parts) / len(parts)
        size = np.count_nonzero(rows)
        blocks = size if by == "distance" else (size + np.count_nonzero(rows & compared.matched)) / 2
        points.append(
            Point(key, percentage(shared, float(blocks)), compared.page_count(rows), cells.count(cell))
        )
    return Series(name, measure, by, points)

"""Parsers side by side, each over several seeds: the paper's tables 2, 3 and 7, and its figure 2."""

from collections.abc import Iterator, Sequence
from statistics import fmean, stdev
from typing import NamedTuple

import msgspec
from msgspec import Struct

from annotator.discourse.schema import Schema
from annotator.discourse.wording import counted
from annotator.report import analysis, page
from annotator.report.comparison import MEASURES, Pair
from annotator.report.facets import ERROR_TYPES
from annotator.report.figures import shown
from annotator.report.sheets import as_csv
from annotator.report.summary import PLOTTED, Report, score_of

AGREEMENT = "Annotators' agreement"
_MEASURES = [measure for measure in MEASURES if measure != "blocks_f1"]
_COSTS = {
    "training_seconds": ("Training, s", ",.1f"),
    "pages_a_second": ("Pages a second", ",.2f"),
    "training_megabytes": ("Memory to train, MB", ",.0f"),
    "parsing_megabytes": ("Memory to parse, MB", ",.0f"),
}
_COLUMNS = ("table", "name", "detail", "measure", "value", "spread", "pages")


class Spread(Struct, frozen=True):
    mean: float
    deviation: float | None
    """The sample's standard deviation, which needs two values."""
    values: list[float]


class Row(Struct, frozen=True):
    name: str
    pages: int
    scores: dict[str, Spread]
    costs: dict[str, Spread]
    error_types: list[analysis.ErrorType]
    plots: list[analysis.Series]
    settings: object = None


class Baselines(Struct, frozen=True):
    trained_on: int
    scored_on: int
    split: str
    seeds: int
    parsers: list[Row]
    agreement: Row
    ablations: list[Row]


class Table(NamedTuple):
    title: str
    note: str
    head: list[str]
    rows: list[list[str]]


def row_of(
    name: str,
    runs: Sequence[Sequence[Pair]],
    schema: Schema,
    costs: Sequence[dict[str, float]] = (),
    settings: object = None,
    only: str = "",
) -> Row:
    """Errors and plots pool the runs. `only` names the one kind of edge that is scored."""
    totals = [Report(pairs, schema).total for pairs in runs]
    scores = {key: [score_of(total, key) for total in totals] for key in _MEASURES if key.startswith(only)}
    spent = {key: [each.get(key) for each in costs] for key in _COSTS}
    pooled = Report([pair for pairs in runs for pair in pairs], schema)
    plots = [analysis.series(pooled.cells, name, "subordinating_uas", by) for by in PLOTTED]
    pages = pooled.total.documents
    return Row(name, pages, _spreads(scores), _spreads(spent), pooled.error_types(), plots, settings)


def _spreads(measured: dict[str, list[float | None]]) -> dict[str, Spread]:
    known = {key: [each for each in values if each is not None] for key, values in measured.items()}
    return {
        key: Spread(round(fmean(values), 4), round(stdev(values), 4) if values[1:] else None, values)
        for key, values in known.items()
        if values
    }


def tables(found: Baselines) -> list[Table]:
    measures = [f"{key[:-4].capitalize()} {key[-3:].upper()}" for key in _MEASURES]
    twice = "No page was labelled twice."
    if found.agreement.pages:
        twice = f"Agreement is on {counted(found.agreement.pages, 'page')} labelled more than once."
    scores = Table(
        "Scores",
        f"Trained on {counted(found.trained_on, 'page')}, and scored on {counted(found.scored_on, 'page')} "
        f"of {found.split}/. In percent of blocks: the mean and standard deviation over "
        f"{counted(found.seeds, 'seed')}. {twice}",
        ["Parser", *measures],
        [_scores(row) for row in (*found.parsers, found.agreement)],
    )
    costs = Table(
        "Costs",
        "In processor time, with one thread. Training finds the text's vectors in the cache. Parsing starts "
        "from blocks and a loaded model, and includes encoding. Memory is the whole process's peak.",
        ["Parser", *(title for title, _ in _COSTS.values())],
        [[row.name, *(_cost(row, key) for key in _COSTS)] for row in found.parsers],
    )
    errors = Table(
        "Error types",
        "In percent of the blocks that got the wrong parent, over all seeds.",
        ["Parser", *ERROR_TYPES],
        [[row.name, *(shown(kind.share) for kind in row.error_types)] for row in found.parsers],
    )
    ablations = Table(
        "Ablations",
        "Variants of node-based, on the same pages and seeds.",
        ["Variant", *measures],
        [_scores(row) for row in found.ablations],
    )
    return [table for table in (scores, costs, errors, ablations) if table.rows]


def _scores(row: Row) -> list[str]:
    def cell(score: Spread | None) -> str:
        if score is None:
            return shown(None)
        return shown(score.mean) + ("" if score.deviation is None else f" ± {score.deviation:.1f}")

    return [row.name, *(cell(row.scores.get(key)) for key in _MEASURES)]


def _cost(row: Row, key: str) -> str:
    return format(row.costs[key].mean, _COSTS[key][1]) if key in row.costs else shown(None)


def as_markdown(table: Table) -> str:
    rows = [table.head, ["---", *["--:"] * len(table.head[1:])], *table.rows]
    lines = ("| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |\n" for row in rows)
    return f"### {table.title}\n\n{table.note}\n\n{''.join(lines)}"


def files(found: Baselines) -> dict[str, bytes]:
    plots = list(zip(*(row.plots for row in found.parsers), strict=True))
    return {
        "baselines.html": page.render("baselines", tables=tables(found), series=plots),
        "baselines.md": "\n".join(map(as_markdown, tables(found))).encode(),
        "baselines.csv": as_csv([_COLUMNS, *_figures(found)]),
        "baselines.json": msgspec.json.format(msgspec.json.encode(found)) + b"\n",
    }


def _figures(found: Baselines) -> Iterator[tuple[object, ...]]:
    for table, rows in (("scores", [*found.parsers, found.agreement]), ("ablations", found.ablations)):
        for row in rows:
            for key, score in row.scores.items():
                yield table, row.name, "", key, score.mean, score.deviation, row.pages
    for row in found.parsers:
        for key, cost in row.costs.items():
            yield "costs", row.name, "", key, cost.mean, cost.deviation, None
        for kind in row.error_types:
            yield "error", row.name, kind.name, "share", kind.share, None, row.pages
        for line in row.plots:
            for at in line.points:
                yield line.by, row.name, at.key, line.measure, at.score, None, at.pages

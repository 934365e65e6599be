"""The agreement report, and the disagreements behind it."""

from typing import Annotated, Literal

from flask import Blueprint, Response
from msgspec import Struct

from annotator.campaign.adjudicating import blindness
from annotator.campaign.measuring import agreement, looking
from annotator.report import analysis, chance
from annotator.report.cells import Cell
from annotator.report.figures import Figures
from annotator.report.intervals import Intervals
from annotator.report.outlines import EDGES
from annotator.report.summary import Group
from annotator.web.agreement import as_file
from annotator.web.api.answers import Answer, answer
from annotator.web.api.paging import Paged, Paging, part
from annotator.web.calls import PROJECT, call
from annotator.web.context import here, reader, workspace

views = Blueprint("agreement", __name__, url_prefix=f"{PROJECT}/agreement")


class _Asked(Struct):
    first: str = agreement.ALL
    """`all`, `gold`, or a person's id."""
    second: str = agreement.ALL
    """`all`, `model`, or a person's id."""
    pairs: looking.Assistance = "unassisted"
    """Which to score, where only some saw suggestions."""


class _Format(Struct):
    format: Literal["html", "csv", "json"] = "html"


class Report(Struct):
    figures: Figures
    intervals: Intervals
    """95% bootstrap intervals, by measure."""
    chance_corrected: list[chance.Corrected]
    relations: dict[str, list[analysis.RelationScore]]
    confusion: dict[str, analysis.Confusion]
    error_types: list[analysis.ErrorType]
    plots: list[analysis.Series]
    groups: dict[str, list[Group]]
    """By pair, batch and split."""
    pairs: looking.Assistance | None
    """Null where all pairs are of one kind, and all count."""
    unparsed: int
    """Pages that the model has yet to parse, and that do not count yet."""
    learned: int
    """Pages that the model was trained on, and that do not count."""
    damaged: list[str]


class PageScore(Struct):
    page_id: int
    name: str
    people: str
    figures: Figures


class Disagreement(Struct):
    """Both answers are null on a page that you have yet to label."""

    page_id: int
    people: str
    first: Answer | None
    second: Answer | None
    differs: list[str]


class Unparsed(Struct):
    left: int


@views.get("")
@call
def report(asked: _Asked) -> Report:
    """Measure agreement between annotators, with gold, or with the model."""
    found, _, made, kind, _ = _choose(asked)
    whole = made.whole()
    return Report(
        whole.figures,
        whole.intervals,
        made.corrected(),
        {edge: made.by_relation(edge) for edge in EDGES},
        {edge: made.confusion(edge) for edge in EDGES},
        made.error_types(),
        made.plots(),
        {by: made.groups(by) for by in ("pair", "batch", "split")},
        kind,
        found.unparsed,
        found.learned,
        list(found.damaged),
    )


@views.get("/pages")
@call
def pages(asked: _Asked, paging: Paging) -> Paged[PageScore]:
    """List each pair's scores on each page, the least agreed first."""
    made = _choose(asked).report
    rows = made.pages(paging.start, paging.limit)
    shown = [PageScore(row.pair.page, row.pair.name, row.pair.people, row.figures) for row in rows]
    return part(paging, shown, len(made.compared.pairs))


@views.get("/disagreements")
@call
def disagreements(asked: _Asked, cell: Cell, paging: Paging) -> Paged[Disagreement]:
    """List the blocks behind a figure. `measure` is like `overall_las`; `by` and `key` name a group."""
    cells = _choose(asked).report.cells
    blindness.note_look(workspace(), here().user.id, here().project.id)
    shown = [
        Disagreement(
            pair.page, pair.people, first and answer(first), second and answer(second), sorted(differs)
        )
        for pair, first, second, differs in cells.listing(cell, paging.start, paging.limit)
    ]
    return part(paging, shown, cells.count(cell))


@views.get("/download")
@call
def download(
    asked: _Asked, wanted: _Format
) -> Annotated[Response, "text/html", "text/csv", "application/json"]:
    """Download the report as a file."""
    return as_file(_choose(asked), wanted.format)


@views.post("/parse")
@call
def parse(asked: _Asked) -> Unparsed:
    """Parse for about a second, for a report on the model. Call it until none is left."""
    return Unparsed(looking.parse_some(workspace(), here().project.id, _sides(asked)))


def _sides(asked: _Asked) -> agreement.Sides:
    return agreement.sides(reader(), here().project.id, asked.first, asked.second)


def _choose(asked: _Asked) -> looking.Chosen:
    return looking.report(workspace(), here().project.id, here().user.id, _sides(asked), asked.pairs)

"""Reports, searches and statistics as one person sees them: up to date, with their own work kept blind."""

from typing import Literal, NamedTuple

from annotator.campaign.adjudicating import blindness
from annotator.campaign.measuring import agreement, indexing, model_trees, search, statistics
from annotator.campaign.workspace import Workspace
from annotator.report.comparison import Pair
from annotator.report.finding import Query
from annotator.report.summary import Report, by_assistance
from annotator.store.models import Project, Role

Assistance = Literal["unassisted", "assisted"]

_PARSING_SECONDS = 1
_READING_SECONDS = 0.1


class Chosen(NamedTuple):
    found: agreement.Agreement
    kinds: dict[str, list[Pair]]
    report: Report
    kind: Assistance | None
    """Where only some pairs saw suggestions, the report is of one kind at a time."""
    sides: agreement.Sides


def report(
    workspace: Workspace, project_id: int, user_id: int, sides: agreement.Sides, wanted: Assistance
) -> Chosen:
    """Call `blindness.note_look` before showing any of its blocks."""
    indexing.catch_up(workspace)
    with workspace.read() as session:
        found = agreement.measure(session, project_id, sides)
        owed = blindness.owed(session, user_id)
    kinds = by_assistance(found.pairs)
    pairs = kinds[wanted] if kinds else found.pairs
    return Chosen(found, kinds, Report(pairs, found.schema, owed), wanted if kinds else None, sides)


def parse_some(workspace: Workspace, project_id: int, sides: agreement.Sides) -> int:
    """A second's worth of the parsing that a report on the model needs. Returns how many pages are left."""
    return model_trees.parse_some(workspace, project_id, agreement.scored(sides.first), _PARSING_SECONDS)


def find(
    workspace: Workspace, project: Project, user_id: int, role: Role, query: Query, after: int
) -> tuple[search.Results, int]:
    """Also how many pages cannot be searched yet."""
    indexing.catch_up(workspace)
    unread = 0
    if role != "annotator" and not query.needs_labels:
        unread = indexing.catch_up_pages(workspace, _READING_SECONDS, project.id)
    with workspace.read() as session:
        results = search.search(session, project, user_id, role, query, after)
    if role != "annotator":
        blindness.note_look(workspace, user_id, project.id, [page.id for page, _ in results.pages])
    return results, unread


def corpus(workspace: Workspace, project_id: int) -> statistics.Statistics:
    indexing.catch_up(workspace)
    with workspace.read() as session:
        return statistics.measure(session, project_id)

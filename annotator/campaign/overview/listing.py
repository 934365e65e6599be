"""One screen of the list of pages, with who has done what on each."""

from collections import defaultdict

from msgspec import Struct
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from annotator.campaign import pages
from annotator.campaign.overview import filters, states
from annotator.campaign.overview.filters import Filter, Viewer
from annotator.campaign.queues import holdings
from annotator.store.models import Annotation, Page, Project, Revision, Skip, User

PAGES_A_SCREEN = 100


class Mark(Struct):
    user_id: int
    name: str
    stage: states.Stage
    is_edited_since: bool = False
    """The submission still counts, and there is a draft on top of it."""
    seconds: int = 0
    remark: str = ""
    """Why it was skipped or returned."""
    remarks: int = 0
    """Blocks of the submission that have a note or an unsure mark."""


class Row(Struct):
    id: int
    name: str
    title: str
    source: str
    blocks: int
    has_snapshot: bool
    missing_pictures: int
    marks: list[Mark]
    split: str | None = None
    """Hidden from annotators, as are the fields after it."""
    batch: str = ""
    is_overlap: bool = False
    has_gold: bool = False


class Listing(Struct):
    rows: list[Row]
    total: int
    """On all screens."""
    screen: int
    """From 0. Past the last screen, the last is shown."""


def listing(session: Session, project: Project, viewer: Viewer, asked: Filter, screen: int = 0) -> Listing:
    found = filters.matching(session, project, viewer, asked)
    screen = max(min(screen, (len(found) - 1) // PAGES_A_SCREEN), 0)
    shown = found[screen * PAGES_A_SCREEN :][:PAGES_A_SCREEN]
    return Listing(rows(session, viewer, shown), len(found), screen)


def rows(session: Session, viewer: Viewer, shown: list[int]) -> list[Row]:
    marks = _marks(session, viewer, shown)
    golds = set(session.scalars(holdings.with_gold().where(Annotation.page_id.in_(shown))))
    found = {}
    for page, is_overlap in session.execute(select(Page, states.is_overlap(shown)).where(Page.id.in_(shown))):
        found[page.id] = row = Row(
            page.id,
            page.name,
            page.title,
            page.source,
            page.block_count,
            bool(page.html_key),
            page.missing_pictures,
            marks[page.id],
        )
        if viewer.sees_all:
            row.split, row.batch, row.is_overlap = page.split, page.batch, is_overlap
            row.has_gold = page.id in golds
    return [found[page_id] for page_id in shown]


def batches(session: Session, project_id: int) -> list[str]:
    named = select(Page.batch).distinct().where(pages.of_project(project_id), Page.batch != "")
    return sorted(session.scalars(named), key=str.casefold)


def removed_count(session: Session, project_id: int, removal: int | None = None) -> int:
    removed = select(func.count()).select_from(Page).filter_by(project_id=project_id, is_removed=True)
    return session.scalars(removed.filter_by(removal=removal) if removal else removed).one()


def _marks(session: Session, viewer: Viewer, page_ids: list[int]) -> dict[int, list[Mark]]:
    def shown(rows: Select[int, int]) -> Select[int, int, str]:
        page_id, user_id = rows.selected_columns
        rows = rows if viewer.sees_all else rows.where(user_id == viewer.user_id)
        return rows.add_columns(User.name).join(User, User.id == user_id).where(page_id.in_(page_ids))

    marks: dict[tuple[int, int], Mark] = {}
    if viewer.sees_all:
        for page_id, user_id, name in session.execute(shown(states.at("assigned"))):
            marks[page_id, user_id] = Mark(user_id, name, "not_started")
    submission = (Revision.annotation_id == Annotation.id) & (Revision.number == Annotation.submitted)
    begun = shown(states.begun(viewer.kinds)).add_columns(Annotation, Revision.remarks)
    for page_id, user_id, name, work, remarks in session.execute(begun.outerjoin(Revision, submission)):
        mark = marks[page_id, user_id] = Mark(user_id, name, "draft", seconds=work.seconds)
        if work.submitted is not None:
            mark.stage, mark.is_edited_since = "submitted", work.current != work.submitted
            mark.remarks = remarks
        elif work.return_note is not None:
            mark.stage, mark.remark = "returned", work.return_note
    skips = shown(states.at("skipped", viewer.kinds)).add_columns(Skip.reason)
    for page_id, user_id, name, reason in session.execute(skips):
        mark = marks.setdefault((page_id, user_id), Mark(user_id, name, "skipped"))
        mark.stage, mark.remark = "skipped", reason
    by_page = defaultdict(list)
    for (page_id, _), mark in sorted(marks.items(), key=lambda item: item[1].name.casefold()):
        by_page[page_id].append(mark)
    return by_page

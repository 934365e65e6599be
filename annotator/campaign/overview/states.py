"""Where each person stands with each page. The list filters by it, and progress counts it."""

from typing import Literal

from sqlalchemy import ColumnElement, Select, exists, func, select, tuple_, union

from annotator.store.models import Annotation, Assignment, Kind, Page, Revision, Skip

Stage = Literal["assigned", "not_started", "draft", "submitted", "returned", "skipped"]

WORK: tuple[Kind, ...] = ("work",)
"""What counts as a page's work."""
OWN: tuple[Kind, ...] = ("work", "practice", "check")
"""What an annotator takes for their work. They must not be able to tell a gold check from it."""


def at(stage: Stage, kinds: tuple[Kind, ...] = WORK) -> Select[int, int]:
    """Rows of `page_id` and `user_id`. Besides being assigned, a person is at one stage of a page."""
    assigned = select(Assignment.page_id, Assignment.user_id).where(Assignment.kind.in_(kinds))
    unsubmitted = begun(kinds).where(Annotation.submitted.is_(None), ~_has(Skip, Annotation))
    return {
        "assigned": assigned,
        "not_started": assigned.where(~_has(Annotation, Assignment), ~_has(Skip, Assignment)),
        "draft": unsubmitted.where(Annotation.return_note.is_(None)),
        "returned": unsubmitted.where(Annotation.return_note.is_not(None)),
        "submitted": begun(kinds).where(Annotation.submitted.is_not(None)),
        "skipped": select(Skip.page_id, Skip.user_id).where(
            ~_has(Assignment, Skip, Assignment.kind.not_in(kinds))
        ),
    }[stage]


def begun(kinds: tuple[Kind, ...] = WORK) -> Select[int, int]:
    theirs = select(Annotation.page_id, Annotation.author_id.label("user_id"))
    return theirs.where(Annotation.kind.in_(kinds), Annotation.layer == "blocks")


def remarked() -> Select[int, int]:
    """The submissions that have a note or an unsure mark."""
    revisions = select(Revision.annotation_id, Revision.number).where(Revision.remarks > 0)
    return begun().where(tuple_(Annotation.id, Annotation.submitted).in_(revisions))


def is_overlap(page_ids: list[int] | None = None) -> ColumnElement[bool]:
    """The page was handed out as overlap, or two people have submitted it anyway, as in an import."""
    submitted = at("submitted").with_only_columns(Annotation.page_id)
    submitted = submitted if page_ids is None else submitted.where(Annotation.page_id.in_(page_ids))
    return Page.is_overlap | Page.id.in_(submitted.group_by(Annotation.page_id).having(func.count() > 1))


def pages_in(*rows: Select[int, int], of: int | None) -> Select[int]:
    """The pages in any of these rows, of one person or of anyone."""
    found = union(*rows).subquery() if len(rows) > 1 else rows[0].subquery()
    return select(found.c.page_id) if of is None else select(found.c.page_id).where(found.c.user_id == of)


_Table = type[Annotation | Assignment | Skip]


def _has(table: _Table, beside: _Table, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """The same person has a row for the same page in another table. Gold is nobody's own."""
    person, other = (
        each.author_id if issubclass(each, Annotation) else each.user_id for each in (table, beside)
    )
    same = exists().where(table.page_id == beside.page_id, person == other, *conditions)
    return same.where(Annotation.kind != "gold") if table is Annotation else same

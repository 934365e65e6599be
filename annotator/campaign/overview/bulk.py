"""Doing one thing to many pages."""

from collections.abc import Collection
from typing import Literal

from msgspec import Struct
from sqlalchemy import String, cast, func, select, update
from sqlalchemy.orm import Session

from annotator.campaign import names, pages
from annotator.campaign.labelling import feedback
from annotator.campaign.overview import states
from annotator.campaign.overview.filters import Number, Split
from annotator.campaign.queues import assignments
from annotator.campaign.splitting import splits
from annotator.discourse.errors import InputError
from annotator.store.models import Annotation, Page

MOST_RETURNED = 2000


class Action(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    kind: Literal["assign", "unassign", "split", "batch", "return", "remove", "restore"]
    person: Number | None = None
    """To unassign or return, None means everyone."""
    split: Split | None = None
    batch: str = ""
    """Empty takes the pages out of their batches."""
    note: str = ""


class Done(Struct):
    count: int
    """How many pages it changed. For a return, how many submissions."""
    renamed: int = 0
    """Pages whose name was taken where they went."""
    removal: int | None = None
    """A filter with this finds the pages that were removed, to restore them."""


def act(session: Session, project_id: int, page_ids: Collection[int], action: Action) -> Done:
    """Only restoring touches removed pages, and nothing touches another project's."""
    if not page_ids:
        raise InputError("Tick at least one page.")
    there = select(Page.id).filter_by(project_id=project_id, is_removed=action.kind == "restore")
    chosen = sorted(set(session.scalars(there)).intersection(page_ids))
    match action.kind:
        case "assign":
            if action.person is None:
                raise InputError("Choose a person to assign the pages to.")
            return Done(assignments.assign(session, project_id, chosen, action.person))
        case "unassign":
            held = states.pages_in(states.at("assigned"), of=action.person)
            before = set(session.scalars(held)).intersection(chosen)
            assignments.unassign(session, project_id, before, action.person)
            return Done(len(before))
        case "split":
            return _move(session, project_id, chosen, action.split)
        case "batch":
            pages.change(session, chosen, batch=action.batch.strip() and names.tidy(action.batch))
            return Done(len(chosen))
        case "return":
            return _give_back(session, set(chosen), action)
        case "remove":
            return _remove(session, project_id, chosen)
        case "restore":
            return _restore(session, project_id, chosen)


def _move(session: Session, project_id: int, chosen: list[int], split: Split | None) -> Done:
    if split is None:
        raise InputError("Choose a split.")
    moved = splits.move(session, project_id, dict.fromkeys(chosen, None if split == "none" else split))
    return Done(moved.pages, moved.renamed)


def _give_back(session: Session, chosen: set[int], action: Action) -> Done:
    submitted = states.at("submitted")
    submitted = submitted.where(Annotation.author_id == action.person) if action.person else submitted
    found = [(page_id, author_id) for page_id, author_id in session.execute(submitted) if page_id in chosen]
    if len(found) > MOST_RETURNED:
        raise InputError(
            "That is {n} submissions, and at most {most} can be returned at once.",
            n=len(found),
            most=MOST_RETURNED,
        )
    return Done(sum(feedback.give_back(session, *each, action.note) for each in found))


def _remove(session: Session, project_id: int, chosen: list[int]) -> Done:
    """Take pages out of lists, scores and exports, and free their names. Their labels stay stored."""
    removal = (session.scalar(select(func.max(Page.removal)).filter_by(project_id=project_id)) or 0) + 1
    pages.change(
        session, chosen, is_removed=True, removal=removal, name_key="/removed/" + cast(Page.id, String)
    )
    return Done(len(chosen), removal=removal)


def _restore(session: Session, project_id: int, chosen: list[int]) -> Done:
    bound_for: dict[int, str | None] = {}
    for some in pages.in_lots(chosen):
        bound_for.update(session.execute(select(Page.id, Page.split).where(Page.id.in_(some))).all())
    renamed = pages.make_room(session, project_id, bound_for)
    for some in pages.in_lots(chosen):
        named = session.execute(select(Page.id, Page.name).where(Page.id.in_(some)))
        rows = [{"id": page_id, "is_removed": False, "name_key": names.key(name)} for page_id, name in named]
        session.execute(update(Page), rows)
    splits.place_ids(session, project_id, [page_id for page_id in chosen if bound_for[page_id] is None])
    return Done(len(chosen), renamed)

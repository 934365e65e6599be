"""The adjudicators' queue: which pages have differences, a draft of a gold, or a gold."""

from collections import Counter, defaultdict
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session, aliased

from annotator.campaign.adjudicating import blindness, digests
from annotator.campaign.pages import of_project
from annotator.store.models import Annotation, Page, Project, Revision, User

State = Literal["open", "begun", "overtaken", "settled", "single"]
"""A single page has no gold, and one tree at most."""

_ROWS = 50
_IS_GOLD = Annotation.kind == "gold"
_IS_SIDE = (Annotation.kind == "work") & Annotation.submitted.is_not(None)


class Row(Struct):
    id: int
    name: str
    title: str
    split: str | None
    blocks: int
    authors: list[str]
    adjudicators: list[str]
    is_owed: bool
    """The person who asks has yet to submit it themselves."""


class Listing(NamedTuple):
    rows: list[Row]
    counts: Counter[State]
    number: int
    last: int
    has_next: bool


def states(session: Session, project: Project) -> dict[int, State]:
    """For each page that is not single, in the order that they were added."""
    ours = select(Annotation.page_id).join(Page).where(of_project(project.id), Annotation.layer == "blocks")
    golds = session.execute(ours.add_columns(Annotation.submitted).where(_IS_GOLD)).all()
    found: dict[int, State] = {page_id: "begun" for page_id, _ in golds}
    found |= {page_id: "settled" for page_id, submitted in golds if submitted}

    shared = select(Annotation.page_id).where(_IS_SIDE).group_by(Annotation.page_id).having(func.count() > 1)
    sides = ours.add_columns(Annotation.id, Annotation.submitted).where(
        _IS_SIDE, Annotation.page_id.in_(shared)
    )
    unsettled = [tuple(row) for row in session.connection().execute(sides) if row[0] not in found]
    found |= dict.fromkeys(_differing(session, project, unsettled), "open")
    found |= dict.fromkeys(_differing(session, project, _since_gold(session, project)), "overtaken")
    return dict(sorted(found.items()))


def next_page(session: Session, project: Project, user_id: int, after: int = 0) -> int | None:
    """The next that needs this person, going round the project. A colleague's draft is left to them."""
    waiting = [id for id in _waiting(session, states(session, project), user_id) if id != after]
    return next((id for id in waiting if id > after), waiting[0] if waiting else None)


def listing(session: Session, project: Project, user_id: int, state: State, number: int = 1) -> Listing:
    """One screenful of the pages that are in a state. A number beyond the last gives the last."""
    found = states(session, project)
    everything = _page_ids(session, project)
    counts = Counter(found.values())
    counts["single"] = len(everything) - len(found)
    chosen = [id for id in everything if found.get(id, "single") == state]
    last = max(1, -(-len(chosen) // _ROWS))
    number = min(max(1, number), last)
    shown = rows(session, chosen[(number - 1) * _ROWS : number * _ROWS], user_id)
    return Listing(shown, counts, number, last, bool(_waiting(session, found, user_id)))


def in_state(session: Session, project: Project, state: State) -> list[int]:
    found = states(session, project)
    return [id for id in _page_ids(session, project) if found.get(id, "single") == state]


def _page_ids(session: Session, project: Project) -> list[int]:
    return list(session.scalars(select(Page.id).where(of_project(project.id)).order_by(Page.id)))


def _waiting(session: Session, found: dict[int, State], user_id: int) -> list[int]:
    owed = blindness.owed(session, user_id)
    begun = set(session.scalars(select(Annotation.page_id).where(_IS_GOLD, Annotation.author_id == user_id)))
    return [
        id
        for id, state in found.items()
        if id not in owed and (state in ("open", "overtaken") or (state == "begun" and id in begun))
    ]


def _differing(session: Session, project: Project, trees: list[digests.Key]) -> list[int]:
    distinct = defaultdict[int, set[bytes]](set)
    for (page_id, *_), digest in zip(trees, digests.of(session, project, trees), strict=True):
        distinct[page_id].add(digest)
    return [page_id for page_id, found in distinct.items() if len(found) > 1]


def _since_gold(session: Session, project: Project) -> list[digests.Key]:
    """The submissions that are later than their page's gold, and those golds."""
    gold, made = aliased(Annotation), aliased(Revision)
    query: Select[*tuple[Any, ...]] = (
        select(Page.id, gold.id, gold.submitted, Annotation.id, Annotation.submitted)
        .join_from(gold, Page)
        .join(made, (made.annotation_id == gold.id) & (made.number == gold.submitted))
        .join(Annotation, Annotation.page_id == gold.page_id)
        .join(Revision, (Revision.annotation_id == Annotation.id) & (Revision.number == Annotation.submitted))
        .where(of_project(project.id), gold.kind == "gold", _IS_SIDE, Revision.saved_at > made.saved_at)
    )
    return [(page_id, ids[at], ids[at + 1]) for page_id, *ids in session.execute(query) for at in (0, 2)]


def rows(session: Session, page_ids: list[int], user_id: int) -> list[Row]:
    owed = blindness.owed(session, user_id)
    shown = select(Page.id, Page.name, Page.title, Page.split, Page.block_count).where(Page.id.in_(page_ids))
    found = {row.id: Row(*row, [], [], row.id in owed) for row in session.execute(shown.order_by(Page.id))}
    people = select(Annotation.page_id, Annotation.kind, User.name).join(User).order_by(User.name)
    for page_id, kind, name in session.execute(
        people.where(Annotation.page_id.in_(page_ids), _IS_GOLD | _IS_SIDE)
    ):
        (found[page_id].adjudicators if kind == "gold" else found[page_id].authors).append(name)
    return list(found.values())

"""Handing out a batch of the unassigned pages, with a seeded overlap."""

from collections import Counter, defaultdict
from random import Random

from msgspec import Struct
from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from annotator.campaign import names
from annotator.campaign.pages import in_lots, of_project
from annotator.campaign.queues import assignments, dealing
from annotator.campaign.queues.stock import is_unassigned
from annotator.discourse.errors import InputError
from annotator.store.models import Annotation, Assignment, Page
from annotator.store.models.assignments import BatchDraw

LARGEST_SEED = 2**31 - 1


class Plan(Struct, frozen=True, forbid_unknown_fields=True):
    people: list[int]
    overlap_percent: float = 0
    overlap_pages: int | None = None
    """In place of the share."""
    people_a_page: int = 2
    seed: int = 1
    batch: str = ""
    """With no name, a batch is numbered."""
    size: int | None = None
    """How many pages to hand out, if not all."""
    relabel: bool = False
    """Whether to hand out pages that only other people have submitted."""


class Share(Struct):
    pages: int
    overlap: int


class Draw(Struct):
    batch: str
    seed: int
    holders: dealing.Holders
    shares: dict[int, Share]
    """By user."""
    overlap: int
    overlap_wanted: int
    """More than `overlap` if too many pages were begun with suggestions."""
    left_over: int


def draw(session: Session, project_id: int, plan: Plan) -> Draw:
    """What a plan would hand out. It stores nothing, and the same plan on the same pages draws the same."""
    _check(session, project_id, plan)
    starters, assisted, barred = _work_so_far(session, project_id, plan)
    free = select(Page.id).where(of_project(project_id), is_unassigned()).order_by(Page.id)
    pool = [page for page in session.scalars(free) if page not in barred]
    Random(plan.seed).shuffle(pool)
    pages = pool[: plan.size]
    wanted = int(len(pages) * plan.overlap_percent / 100 + 0.5)
    if plan.overlap_pages is not None:
        wanted = plan.overlap_pages
    if wanted > len(pages):
        raise InputError("The overlap cannot exceed the {n} pages that are handed out.", n=len(pages))
    if wanted and len(set(plan.people)) < plan.people_a_page:
        raise InputError("Choose at least {n} people for this overlap, or set it to 0.", n=plan.people_a_page)
    shared = [page for page in pages if len(starters.get(page, ())) > 1]
    unaided = [page for page in pages if page not in assisted and len(starters.get(page, ())) <= 1]
    shared += unaided[: max(wanted - len(shared), 0)]
    people = _least_busy_first(session, project_id, plan.people)
    holders = dealing.deal(pages, people, set(shared if wanted else ()), plan.people_a_page, starters)
    loads = Counter(person for group in holders.values() for person in group)
    overlaps = Counter(person for page in shared for person in holders[page])
    shares = {person: Share(loads[person], overlaps[person]) for person in people}
    batch = names.tidy(plan.batch) if plan.batch.strip() else _next_number(session, project_id)
    return Draw(batch, plan.seed, holders, shares, len(shared), wanted, len(pool) - len(pages))


def hand_out(session: Session, project_id: int, drawn: Draw) -> None:
    if not drawn.holders:
        raise InputError("There is no unassigned page to hand out.")
    free = session.scalars(select(Page.id).where(of_project(project_id), is_unassigned()))
    if not drawn.holders.keys() <= set(free):
        raise InputError("Some of these pages have just been assigned or removed. Try again.")
    assignments.append(session, project_id, drawn.holders)
    session.add(BatchDraw(project_id=project_id, batch=drawn.batch, seed=drawn.seed))
    for ids in in_lots(drawn.holders):
        session.execute(update(Page).where(Page.id.in_(ids)).values(batch=drawn.batch))


def _check(session: Session, project_id: int, plan: Plan) -> None:
    if not plan.people:
        raise InputError("Choose at least one person.")
    assignments.check_members(session, project_id, plan.people)
    if not 0 <= plan.overlap_percent <= 100 or (plan.overlap_pages or 0) < 0:
        raise InputError("The overlap is a share from 0 to 100, or a number of pages.")
    if plan.people_a_page < 2:
        raise InputError("An overlap page needs at least 2 people.")
    if not 0 <= plan.seed <= LARGEST_SEED:
        raise InputError("The seed is a whole number from 0 to {n}.", n=LARGEST_SEED)
    if plan.size is not None and plan.size < 1:
        raise InputError("A batch holds at least 1 page.")


def _work_so_far(
    session: Session, project_id: int, plan: Plan
) -> tuple[dict[int, list[int]], set[int], set[int]]:
    """Who of the plan began each page; the pages begun with suggestions; and those to leave out."""
    starters, assisted, labelled, tested = defaultdict(list), set(), set(), set()
    begun = select(
        Annotation.page_id, Annotation.author_id, Annotation.kind, Annotation.assisted, Annotation.submitted
    )
    begun = begun.join(Page).where(of_project(project_id), is_unassigned(), Annotation.kind != "gold")
    for page, author, kind, is_assisted, submitted in session.execute(begun.order_by(Annotation.id)):
        if kind == "work" and is_assisted:
            assisted.add(page)
        if kind == "work" and author in plan.people:
            starters[page].append(author)
        elif kind == "work" and submitted and not plan.relabel:
            labelled.add(page)
        elif author in plan.people:
            tested.add(page)
    practised = select(Assignment.page_id).filter_by(kind="practice")
    tested.update(session.scalars(practised.where(Assignment.user_id.in_(plan.people))))
    return dict(starters), assisted, tested | (labelled - starters.keys())


def _least_busy_first(session: Session, project_id: int, people: list[int]) -> list[int]:
    """So that the odd pages of batch after batch do not fall to one person."""
    loads = select(Assignment.user_id, func.count()).filter_by(kind="work").group_by(Assignment.user_id)
    load = dict(session.execute(loads.join(Page).where(of_project(project_id))).all())
    return sorted(set(people), key=lambda person: (load.get(person, 0), person))


def _next_number(session: Session, project_id: int) -> str:
    used = set(session.scalars(select(Page.batch).filter_by(project_id=project_id).distinct())) - {""}
    return next(str(n) for n in range(len(used) + 1, 2 * len(used) + 2) if str(n) not in used)

"""Giving pages their splits: by a seeded draw, as they are added, or by hand."""

import hashlib
import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from msgspec import Struct, convert
from msgspec.structs import asdict
from sqlalchemy import ColumnElement, func, select, update
from sqlalchemy.orm import Session

from annotator.campaign import pages
from annotator.campaign.splitting import kinship
from annotator.campaign.workspace import Workspace
from annotator.discourse.errors import InputError
from annotator.formats.dataset import SPLITS
from annotator.learning.dealing import Group, apportion, deal
from annotator.store.models import Annotation, Page, TrainedParser
from annotator.store.models.splits import SplitPlan

LARGEST = 10**9


class Plan(Struct, frozen=True, forbid_unknown_fields=True):
    """The sizes are shares or counts: only their ratio matters."""

    train: float = 70
    dev: float = 15
    test: float = 15
    seed: int = 1
    keeps_sources: bool = True
    keeps_duplicates: bool = True

    def sizes(self, total: int) -> dict[str, int]:
        return dict(zip(SPLITS, apportion(total, (self.train, self.dev, self.test)), strict=True))


class Moved(Struct):
    pages: int
    renamed: int
    """Those whose name another page has in their new split."""


def plan_of(session: Session, project_id: int) -> Plan | None:
    stored = session.get(SplitPlan, project_id)
    return convert(stored, Plan, from_attributes=True) if stored else None


def sizes(session: Session, project_id: int) -> Counter[str | None]:
    counted = select(Page.split, func.count()).where(pages.of_project(project_id)).group_by(Page.split)
    return Counter(dict(session.execute(counted).all()))


def draw(workspace: Workspace, project_id: int, plan: Plan, *, again: bool = False) -> Moved:
    """Give a split to each page that has none, or with `again` to every page. Later pages follow the plan."""
    shares = plan.train, plan.dev, plan.test
    if not all(0 <= number <= LARGEST for number in (*shares, plan.seed)) or not any(shares):
        raise InputError("Sizes and the seed are numbers from 0 to {n}, and one size is above 0.", n=LARGEST)
    if plan.keeps_duplicates:
        kinship.sign_project(workspace, project_id)
    with workspace.read() as session:
        drawn = _drawn(session, project_id, plan, again=again)
    with workspace.write() as session:
        session.merge(SplitPlan(project_id=project_id, **asdict(plan)))
        unsplit = select(Page.id).where(pages.of_project(project_id), Page.split.is_(None))
        if again:
            session.execute(update(Page).filter_by(project_id=project_id, is_removed=True).values(split=None))
        else:
            drawn = {page_id: drawn[page_id] for page_id in session.scalars(unsplit) if page_id in drawn}
        moved = move(session, project_id, drawn)
        place_ids(session, project_id, session.scalars(unsplit).all())
    return moved


def place(session: Session, project_id: int, new: Iterable[Page]) -> None:
    """Give new pages that have no split their group's, else the one furthest below its share.

    It does nothing until splits have been drawn. Pass many pages at once where there are many.
    """
    if plan_of(session, project_id):
        session.flush()
        place_ids(session, project_id, [page.id for page in new])


def place_ids(session: Session, project_id: int, page_ids: Collection[int]) -> None:
    if not page_ids or not (plan := plan_of(session, project_id)):
        return
    if plan.keeps_duplicates:
        kinship.sign(session, kinship.unsigned(session, project_id))
    rows = select(Page.id, Page.source, Page.split).where(pages.of_project(project_id))
    kin = {row for some in pages.in_lots(page_ids) for row in session.execute(rows.where(Page.id.in_(some)))}
    if not (unsplit := {row.id for row in kin if row.split is None}):
        return
    pairs = kinship.near_duplicates(session, project_id, unsplit) if plan.keeps_duplicates else []
    for some in pages.in_lots({row.source for row in kin if row.source and plan.keeps_sources}):
        kin.update(session.execute(rows.where(Page.source.in_(some))))
    for some in pages.in_lots({page_id for pair in pairs for page_id in pair}):
        kin.update(session.execute(rows.where(Page.id.in_(some))))
    placed, free = _follow_kin(sorted((row.id, row.source, row.split) for row in kin), pairs, plan)
    counts = sizes(session, project_id) + Counter(placed.values())
    del counts[None]
    for group in filter(unsplit.intersection, free):
        scale = (counts.total() + len(group)) / math.fsum(getattr(plan, split) for split in SPLITS)
        split = max(SPLITS, key=lambda split: getattr(plan, split) * scale - counts[split])
        placed |= dict.fromkeys(group, split)
        counts[split] += len(group)
    move(session, project_id, placed)


def move(session: Session, project_id: int, splits: Mapping[int, str | None]) -> Moved:
    """Set the splits of pages, by id. One whose name is taken there gets a number after it."""
    moving: dict[int, str | None] = {}
    for some in pages.in_lots(splits):
        now = select(Page.id, Page.split).where(Page.project_id == project_id, Page.id.in_(some))
        moving |= {
            page_id: splits[page_id] for page_id, old in session.execute(now) if old != splits[page_id]
        }
    # Namesakes may trade places, so all leave before any arrives.
    pages.change(session, moving, split=None)
    renamed = pages.make_room(session, project_id, moving)
    for split in SPLITS:
        pages.change(session, [page_id for page_id in moving if moving[page_id] == split], split=split)
    return Moved(len(moving), renamed)


def was_assisted() -> ColumnElement[bool]:
    """Someone has worked on the page with suggestions."""
    assisted = select(Annotation.page_id).where(Annotation.assisted, Annotation.kind.in_(("work", "gold")))
    return Page.id.in_(assisted)


def learned(session: Session, project_id: int) -> set[int]:
    """The pages that one of the project's parsers was trained on."""
    return set[int]().union(*session.scalars(select(TrainedParser.page_ids).filter_by(project_id=project_id)))


def _drawn(session: Session, project_id: int, plan: Plan, *, again: bool) -> dict[int, str]:
    columns = Page.id, Page.source, Page.split, Page.fingerprint, was_assisted().label("is_assisted")
    rows = session.execute(select(*columns).where(pages.of_project(project_id)).order_by(Page.id)).all()
    pairs = kinship.near_duplicates(session, project_id) if plan.keeps_duplicates else []
    drawn, free = _follow_kin(
        [(row.id, row.source, None if again else row.split) for row in rows], pairs, plan
    )
    if not free:
        return drawn
    # By content, so that the draw does not depend on the order in which pages came.
    lots = {row.id: hashlib.sha256(f"{plan.seed} {row.fingerprint}".encode()).digest() for row in rows}
    contents = {row.id: row.fingerprint for row in rows}
    free.sort(key=lambda group: lots[min(group, key=contents.__getitem__)])
    seen = learned(session, project_id) | {row.id for row in rows if row.is_assisted}
    counts = Counter(drawn.values()) + Counter(row.split for row in rows if not again)
    lacking = [max(size - counts[split], 0) for split, size in plan.sizes(len(rows)).items()]
    groups = [Group(len(group), not seen.isdisjoint(group)) for group in free]
    for group, split in zip(free, deal(groups, apportion(sum(map(len, free)), lacking)), strict=True):
        drawn |= dict.fromkeys(group, SPLITS[split])
    return drawn


def _follow_kin(
    rows: list[tuple[int, str, str | None]], pairs: list[kinship.Pair], plan: Plan
) -> tuple[dict[int, str], list[list[int]]]:
    """The splits that pages take from their groups, and the groups that have none.

    A group that was imported or moved by hand may be in several: near-duplicates count first, then numbers.
    """
    fixed = {page_id: split for page_id, _, split in rows if split}
    sources = {page_id: source if plan.keeps_sources else "" for page_id, source, _ in rows}
    taken: dict[int, str] = {}
    groups = kinship.groups(sources, pairs)
    for group in (*kinship.groups(dict.fromkeys(sources, ""), pairs), *groups):
        if held := Counter(fixed[page_id] for page_id in group if page_id in fixed):
            [(split, _)] = held.most_common(1)
            taken |= {page_id: split for page_id in group if page_id not in fixed and page_id not in taken}
    return taken, [group for group in groups if fixed.keys().isdisjoint(group)]

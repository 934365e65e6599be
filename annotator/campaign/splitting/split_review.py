"""How a project's splits came out, and what would make figures from them less trustworthy."""

from collections import Counter

from msgspec import Struct
from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.campaign import pages
from annotator.campaign.splitting import kinship, splits
from annotator.formats.dataset import SPLITS
from annotator.store.models import Page

# Fewer pages than this may fill half of a small split without it meaning anything.
_LEAST_DOMINANT = 5


class Dominant(Struct):
    """A source, or with no name a set of near-duplicates, that is over half of what its split should hold."""

    source: str
    split: str
    pages: int


class Review(Struct):
    plan: splits.Plan | None
    total: int
    sizes: dict[str, int]
    wanted: dict[str, int]
    """Empty, as are the findings about groups, until splits have been drawn."""
    sources: dict[str, int]
    unsplit: int
    dominant: list[Dominant]
    divided_sources: list[str]
    """Those in several splits, though the plan keeps them together."""
    divided_duplicates: list[str]
    """The names of pages that have a near-duplicate in another split."""
    assisted: list[str]
    """The names of test pages that were labelled with suggestions."""
    learned: list[str]
    """The names of test pages that one of the project's parsers was trained on."""


def review(session: Session, project_id: int) -> Review:
    plan = splits.plan_of(session, project_id)
    columns = Page.id, Page.name, Page.source, Page.split, splits.was_assisted().label("is_assisted")
    everything = session.execute(select(*columns).where(pages.of_project(project_id)).order_by(Page.id)).all()
    rows = {row.id: row for row in everything if row.split}
    wanted = plan.sizes(len(everything)) if plan else {}
    sizes = Counter(row.split for row in rows.values())
    sourced = Counter((row.source, row.split) for row in rows.values() if row.source)
    whole = sourced.copy() if plan and plan.keeps_sources else Counter()
    divided_sources = [
        source for source, count in Counter(source for source, _ in whole).items() if count > 1
    ]
    divided_duplicates = []
    pairs = kinship.near_duplicates(session, project_id) if plan and plan.keeps_duplicates else []
    for group in kinship.groups(
        {page_id: "" for pair in pairs for page_id in pair if page_id in rows}, pairs
    ):
        if len({rows[page_id].split for page_id in group}) > 1:
            divided_duplicates += [rows[page_id].name for page_id in group]
        elif len(group) > 1 and (rows[group[0]].source, rows[group[0]].split) not in whole:
            key = "", rows[group[0]].split
            whole[key] = max(whole[key], len(group))
    tested = [row for row in rows.values() if row.split == "test"]
    learned = splits.learned(session, project_id)
    return Review(
        plan,
        len(everything),
        {split: sizes[split] for split in SPLITS},
        wanted,
        {split: sum(split == where for _, where in sourced) for split in SPLITS},
        len(everything) - len(rows),
        [
            Dominant(source, split, count)
            for (source, split), count in whole.most_common()
            if count > max(wanted[split], 1) or (2 * count > wanted[split] and count >= _LEAST_DOMINANT)
        ],
        divided_sources,
        divided_duplicates,
        [row.name for row in tested if row.is_assisted],
        [row.name for row in tested if row.id in learned],
    )

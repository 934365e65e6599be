"""How well the people who submitted the same pages agree."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import msgspec
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from annotator.campaign import submissions
from annotator.campaign.pages import of_project
from annotator.discourse.scores import Tally, tally
from annotator.report.figures import Figures, figures
from annotator.store.models import Annotation, Page, User


class PageAgreement(NamedTuple):
    page: Page
    pair: tuple[User, User]
    figures: Figures


class Agreement(NamedTuple):
    total: Figures
    assisted_pages: int
    """On these, someone saw suggestions, and so may agree with the parser more than with a colleague."""
    pairs: list[tuple[tuple[User, User], Figures]]
    pages: list[PageAgreement]
    """The least agreed first."""


def measure(session: Session, project_id: int) -> Agreement:
    """Scores pooled over every pair of people on every page. Gold and drafts do not count."""
    is_work = Annotation.kind == "work"
    shared = (
        select(Annotation.page_id)
        .where(is_work, Annotation.submitted.is_not(None))
        .group_by(Annotation.page_id)
        .having(func.count() > 1)
    )
    by_pair: defaultdict[tuple[User, User], list[Tally]] = defaultdict(list)
    pages: list[PageAgreement] = []
    documents = assisted = 0
    for page, found in submissions.by_page(session, of_project(project_id), is_work, Page.id.in_(shared)):
        documents += 1
        assisted += any(submission.assisted for submission in found)
        for one, other in combinations(found, 2):
            pair, counts = (one.author, other.author), tally(one.tree, other.tree)
            by_pair[pair].append(counts)
            pages.append(PageAgreement(page, pair, figures([counts], 1)))
    return Agreement(
        figures((counts for tallies in by_pair.values() for counts in tallies), documents),
        assisted,
        [(pair, figures(tallies, len(tallies))) for pair, tallies in by_pair.items()],
        sorted(pages, key=lambda row: 100 if row.figures.overall.las is None else row.figures.overall.las),
    )


def downloads(session: Session, project_id: int, names: Mapping[int, str]) -> dict[str, bytes]:
    """The agreement report as files, by name. People are called as `names` has their ids."""
    return {"agreement.json": msgspec.json.encode(measure(session, project_id).total)}

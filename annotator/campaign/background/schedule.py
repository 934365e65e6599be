"""When a project's parser is to be trained again, and its pages ranked again."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from annotator.campaign.background import jobs
from annotator.campaign.pages import of_project
from annotator.store.models import Annotation, Page, Project

FEWEST_PAGES = 12
_GROWTH = 1.2
_LEAST_GROWTH = 4
_SUBMITTED = select(Annotation.page_id).where(Annotation.submitted.is_not(None))


def submitted_count(session: Session, project_id: int) -> int:
    return session.scalars(
        select(func.count()).select_from(Page).where(of_project(project_id), Page.id.in_(_SUBMITTED))
    ).one()


def next_training_at(project: Project) -> int:
    """How many submitted pages start the next training."""
    return max(FEWEST_PAGES, project.trained_at + _LEAST_GROWTH, round(project.trained_at * _GROWTH))


def request(session: Session, project_id: int, kind: jobs.Kind) -> None:
    if not jobs.is_open(session, project_id, kind):
        if kind == "train":
            session.get_one(Project, project_id).trained_at = submitted_count(session, project_id)
        jobs.enqueue(session, project_id, kind, "Training" if kind == "train" else "Ranking pages")


def due(session: Session) -> list[tuple[int, jobs.Kind]]:
    """The projects that have grown enough to train again, or whose pages must be ranked again."""
    found: list[tuple[int, jobs.Kind]] = []
    for project in session.scalars(select(Project)):
        if project.learns and submitted_count(session, project.id) >= next_training_at(project):
            found.append((project.id, "train"))
        ranking = jobs.latest(session, project.id, "rank")
        if (
            project.uncertain_first
            and not (ranking and ranking.state == "failed")
            and unranked(session, project, 1)
        ):
            found.append((project.id, "rank"))
    return [(project_id, kind) for project_id, kind in found if not jobs.is_open(session, project_id, kind)]


def unranked(session: Session, project: Project, most: int) -> list[Page]:
    """Pages that nobody has submitted, whose certainty is not that of the parser in use."""
    stale = Page.ranked_by.is_distinct_from(project.parser_id or 0)
    return list(
        session.scalars(
            select(Page).where(of_project(project.id), stale, Page.id.not_in(_SUBMITTED)).limit(most)
        )
    )

"""The trees that the parser in use gives submitted blocks without their labels, for reports to compare."""

import hashlib
from functools import cache
from importlib.resources import files
from time import monotonic

from msgspec import msgpack
from sqlalchemy import ColumnElement, case, delete, exists, select
from sqlalchemy.orm import Session

from annotator.campaign import pages
from annotator.campaign.exchange.labellings import DAMAGE
from annotator.campaign.labelling import suggestions
from annotator.campaign.labelling.feedback import SCORED
from annotator.campaign.measuring import indexing
from annotator.campaign.workspace import Workspace
from annotator.discourse.blocks import standalone, unlabelled
from annotator.report.outlines import outline_of
from annotator.store.models import Annotation, Page, Project, Revision
from annotator.store.models.derived import Parse


def stored(session: Session, project: Project) -> dict[tuple[int, int], bytes | None]:
    """Outlines by annotation and revision. None if the parser has learned the page, empty if damaged."""
    query = select(Parse.annotation_id, Parse.number, Parse.outline).filter_by(parser=_key(session, project))
    rows = session.execute(query.join(Page).where(Page.project_id == project.id))
    return {(annotation_id, number): outline for annotation_id, number, outline in rows}


def parse_some(workspace: Workspace, project_id: int, among: ColumnElement[bool], seconds: float) -> int:
    """Parse annotations for about so long, test and dev pages first. Returns how many pages are left."""
    with workspace.read() as session:
        project = session.get_one(Project, project_id)
        key, trained = _key(session, project), suggestions.in_use(session, project)
        done = exists().where(indexing.is_of(Parse, SCORED), Parse.parser == key)
        waiting = session.execute(
            select(Page.id, Annotation.id, SCORED)
            .join_from(Page, Annotation)
            .where(pages.of_project(project_id), among, ~done)
            .order_by(case({"test": 0, "dev": 1}, value=Page.split, else_=2), Page.id)
        ).all()
        made: list[Parse] = []
        if not waiting:
            return 0
        parser, deadline = suggestions.parser_of(session, trained), monotonic() + seconds
        for page_id, annotation_id, number in waiting:
            made.append(Parse(page_id=page_id, annotation_id=annotation_id, number=number, parser=key))
            try:
                revision = session.get_one(Revision, (annotation_id, number))
                if not (trained and page_id in trained.page_ids) and not parser.has_seen(revision.tree or []):
                    layout = pages.layout_of(session, session.get_one(Page, page_id))
                    tree = standalone(parser.complete(unlabelled(revision.blocks), layout), layout)
                    made[-1].outline = msgpack.encode(outline_of(tree))
            except DAMAGE:
                made[-1].outline = b""
            if monotonic() > deadline:
                break
    with workspace.write() as session:
        own = select(Page.id).filter_by(project_id=project_id)
        session.execute(delete(Parse).where(Parse.parser != key, Parse.page_id.in_(own)))
        for parse in made:
            session.merge(parse)
    return len({page_id for page_id, _, _ in waiting[len(made) :]})


def _key(session: Session, project: Project) -> str:
    trained = suggestions.in_use(session, project)
    return trained.weights_key if trained else _bundled_key()


@cache
def _bundled_key() -> str:
    return hashlib.sha256((files("annotator.parsing.tree") / "bundled.model").read_bytes()).hexdigest()

"""Bringing a model that was trained elsewhere into a project."""

from typing import TYPE_CHECKING, cast

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.campaign import pages, parsers
from annotator.campaign.errands import Files
from annotator.campaign.labelling import submissions
from annotator.campaign.workspace import Workspace
from annotator.discourse.errors import InputError
from annotator.discourse.schema import Schema
from annotator.store import blobs
from annotator.store.models import Page, Project, TrainedParser

if TYPE_CHECKING:
    from annotator.parsing.neural.parser import NeuralParser
    from annotator.parsing.tree import Parser

_LONGEST_NAME = 100
_PAGES_AT_ONCE = 500


def add(workspace: Workspace, project_id: int, files: Files) -> int:
    """Put the one file to use, if it works here with nothing downloaded. Returns the parser's id."""
    from annotator.parsing.tree import Parser

    if len(files) != 1:
        raise InputError("Choose one model file.")
    [(file_name, weights)] = files
    parser = Parser.from_bytes(weights, offline=True)
    with workspace.read() as session:
        _check_labels(parser, session.get_one(Project, project_id).schema)
        learned = _learned(session, project_id, parser)
    name = "".join(filter(str.isprintable, file_name))[:_LONGEST_NAME] or "model"
    unscored = dict.fromkeys(("held_out", "uas", "las", "bundled_las", "rival_las"), 0)
    with workspace.write() as session:
        trained = TrainedParser(project_id=project_id, file_name=name, page_ids=learned, **unscored)
        trained.weights_key = blobs.put(session, weights)
        session.add(trained)
        session.flush()
        parsers.use(session, project_id, trained.id)
        return trained.id


def _check_labels(parser: "Parser", schema: Schema) -> None:
    """A label that was renamed or removed is still known, and its suggestions follow it."""
    from annotator.parsing.tree.boosted import BoostedParser

    own = parser.model.scorers if isinstance(parser, BoostedParser) else cast("NeuralParser", parser).card
    sides = (own.parent_names, schema.parent_relations), (own.sibling_names, schema.sibling_relations)
    today, lacking = dict(schema.former), []
    for names, side in sides:
        known = {None, *(relation.name for relation in side)}
        lacking += [name for name in names if today.get(name, name) not in known]
    if lacking:
        raise InputError(
            "This model suggests labels that the project lacks: {names}. Add them first.",
            names=", ".join(lacking),
        )


def _learned(session: Session, project_id: int, parser: "Parser") -> list[int]:
    """A name alone proves nothing, since another dataset may use it too."""
    names = set(parser.pages)
    named = session.execute(select(Page.id, Page.name).where(pages.of_project(project_id)))
    ids = [page_id for page_id, name in named if name in names]
    return [
        page.id
        for start in range(0, len(ids), _PAGES_AT_ONCE)
        for page, found in submissions.by_page(session, Page.id.in_(ids[start : start + _PAGES_AT_ONCE]))
        if any(parser.has_seen(submission.tree) for submission in found)
    ]

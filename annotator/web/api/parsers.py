"""The parsers that the project has trained."""

from datetime import UTC, datetime
from typing import Annotated

from flask import Blueprint, Response, abort, make_response
from msgspec import Struct

from annotator.campaign import errands, model_files, parsers
from annotator.campaign.background import jobs, schedule
from annotator.campaign.labelling import suggestions
from annotator.campaign.overview.filters import Number
from annotator.web import parsers as screen
from annotator.web.api.jobs import Queued
from annotator.web.api.paging import Paged, Paging, paged
from annotator.web.calls import PROJECT, Shape, call
from annotator.web.context import here, reader, workspace

views = Blueprint("parsers", __name__, url_prefix=PROJECT)


class Parser(Struct):
    id: int
    created_at: datetime
    pages: int
    """How many it was trained on."""
    held_out: int
    uas: float | None
    las: float | None
    bundled_las: float | None
    """The bundled parser's, on the same held-out pages."""
    is_in_use: bool
    file_name: str | None
    """Of one that was uploaded, which has no scores."""


class Added(Struct):
    id: int


class ParserChoice(Shape, frozen=True):
    id: Number | None
    """Null means the bundled parser."""


@views.get("/parsers")
@call
def index(paging: Paging) -> Paged[Parser]:
    """List the trained parsers and their scores."""
    project = here().project
    found = [
        Parser(
            *(each.id, each.created_at.replace(tzinfo=UTC), len(each.page_ids), each.held_out),
            uas=None if each.file_name else each.uas,
            las=None if each.file_name else each.las,
            bundled_las=None if each.file_name else each.bundled_las,
            is_in_use=each.id == project.parser_id,
            file_name=each.file_name,
        )
        for each in parsers.history(reader(), project.id)
    ]
    return paged(paging, found)


@views.post("/parsers")
@call
def train() -> Queued:
    """Train a parser, in the background. It is put to use if it does better than the present one."""
    with workspace().write() as session:
        schedule.request(session, here().project.id, "train")
        job = jobs.latest(session, here().project.id, "train")
    return Queued(job.batch if job else "")


@views.post("/parsers/upload")
@call
def upload(files: errands.Files) -> Added:
    """Add one model from `webdp train`, and put it to use. Training never takes its place."""
    return Added(model_files.add(workspace(), here().project.id, files))


@views.put("/parsers/in-use")
@call
def use(body: ParserChoice) -> None:
    """Choose the parser that makes suggestions."""
    if body.id and body.id not in {each.id for each in parsers.history(reader(), here().project.id)}:
        abort(404)
    with workspace().write() as session:
        parsers.use(session, here().project.id, body.id or 0)


@views.get("/parsers/<int:number>/model")
@call
def download(number: int) -> Annotated[Response, "application/octet-stream"]:
    """Download a parser's weights."""
    return make_response(screen.download(number))


@views.delete("/imported-suggestions")
@call
def discard() -> None:
    """Discard the suggestions that were imported, so that the parser makes them again."""
    with workspace().write() as session:
        suggestions.forget_imported(session, here().project.id)

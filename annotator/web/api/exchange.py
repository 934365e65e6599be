"""Import, export and archives."""

from io import BytesIO
from urllib.parse import quote

from flask import Blueprint, Response
from msgspec import Struct

from annotator.campaign import errands
from annotator.campaign.exchange import archives, exporting, standing
from annotator.discourse.errors import InputError
from annotator.web import data
from annotator.web.api.jobs import Queued
from annotator.web.calls import PROJECT, Zip, call
from annotator.web.context import here, reader, workspace

views = Blueprint("exchange", __name__)

_MOST_NAMED = 10


class _Author(Struct):
    author: str | None = None
    """The name under which the labels are submitted."""
    suggestions: bool = False
    """In place of an author: they are what annotators start from."""


class Disputed(Struct):
    id: int
    name: str


class Preview(Struct):
    submitted: int
    disputed: list[Disputed]
    """Pages whose submissions differ, and that have no gold."""
    unchecked: int
    """How many more pages may be disputed. They were not compared, so as to answer quickly."""
    overtaken: list[str]
    """Pages on which someone submitted another tree after the gold was chosen."""


@views.post(f"{PROJECT}/import")
@call
def upload(whose: _Author, files: errands.Files) -> Queued:
    """Import a zip of a dataset, or some of its files, in the background."""
    if whose.suggestions == (whose.author is not None):
        raise InputError("Give either `author` or `suggestions`.")
    return Queued(errands.import_labels(workspace(), here().project.id, files, whose.author))


@views.get(f"{PROJECT}/export/preview")
@call
def preview() -> Preview:
    """See what an export would stop at."""
    found = standing.preview(reader(), here().project)
    disputed = [Disputed(*page) for page in found.disputed]
    return Preview(found.submitted, disputed, found.unchecked, found.overtaken)


@views.post(f"{PROJECT}/export")
@call
def export(body: exporting.Wishes) -> Zip:
    """Download the dataset. The header `WebDP-Damaged` counts unreadable pages, and names some."""
    with data.scratch_file() as packed:
        summary = exporting.export_zip(reader(), here().project.id, packed, body)
        return _telling(data.download(packed, body.format), summary.damaged)


@views.post(f"{PROJECT}/archive")
@call
def archive() -> Zip:
    """Download the whole project, with no password or token. It has the header `WebDP-Damaged` too."""
    with data.scratch_file() as packed:
        damaged = archives.write(reader(), here().project.id, packed)
        return _telling(data.download(packed, "archive"), damaged)


@views.post("/api/archives")
@call
def load_archive(files: errands.Files) -> archives.Loaded:
    """Make a project from an archive."""
    if len(files) != 1:
        raise InputError("Choose a project's archive.")
    return archives.load(workspace(), BytesIO(files[0][1]))


def _telling(response: Response, damaged: list[str]) -> Response:
    named = (quote(name, safe="") for name in damaged[:_MOST_NAMED])
    response.headers["WebDP-Damaged"] = "; ".join([str(len(damaged)), *named])
    return response

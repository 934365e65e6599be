"""Named releases, which never change."""

from datetime import UTC

from flask import Blueprint, abort
from msgspec import Struct
from msgspec.structs import replace

from annotator.campaign.exchange import exporting, releases, standing
from annotator.web.api.paging import Paged, Paging, paged
from annotator.web.calls import PROJECT, Shape, Zip, call
from annotator.web.context import here, reader, workspace
from annotator.web.releases import as_file

views = Blueprint("releases", __name__, url_prefix=f"{PROJECT}/releases")


class NewRelease(Shape, frozen=True):
    name: str
    export: exporting.Wishes = exporting.Wishes()


class Released(Struct):
    release: releases.Listed
    summary: standing.Summary


@views.get("")
@call
def index(paging: Paging) -> Paged[releases.Listed]:
    """List the releases, the latest first."""
    return paged(paging, list(map(_in_utc, releases.listing(reader(), here().project.id))))


@views.post("")
@call
def create(body: NewRelease) -> Released:
    """Make a release of the project as it stands."""
    summary = releases.make(workspace(), here().project.id, body.name, body.export)
    with workspace().read() as session:
        return Released(_in_utc(releases.named(session, here().project.id, body.name)), summary)


@views.get("/<int:release_id>")
@call
def download(release_id: int) -> Zip:
    """Download a release."""
    return as_file(_release(release_id))


@views.delete("/<int:release_id>")
@call
def remove(release_id: int) -> None:
    """Delete a release for good."""
    name = _release(release_id).name
    with workspace().write() as session:
        releases.remove(session, here().project.id, name)


def _release(release_id: int) -> releases.Listed:
    found = releases.listing(reader(), here().project.id)
    return next((each for each in found if each.id == release_id), None) or abort(404)


def _in_utc(release: releases.Listed) -> releases.Listed:
    return replace(release, created_at=release.created_at.replace(tzinfo=UTC))

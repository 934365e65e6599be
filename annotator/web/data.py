"""Exporting and importing in the browser."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryFile
from typing import IO, get_args

from flask import Blueprint, Response, flash, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from annotator.campaign import errands, projects
from annotator.campaign.exchange import archives, exporting, privacy, standing
from annotator.capture.sources import file_name
from annotator.discourse.errors import InputError
from annotator.discourse.wording import listed
from annotator.formats.webdocs import LOADER_LIMIT
from annotator.formats.writing import Format
from annotator.web import fields
from annotator.web.context import here, reader, workspace
from annotator.web.language import t

views = Blueprint("data", __name__)

_IN_PROJECT = "/projects/<int:project_id>"
_LONGEST_NAMES = 400


@views.get(f"{_IN_PROJECT}/data")
def index() -> ResponseReturnValue:
    return render_template("data.html", **form_values())


@views.post(f"{_IN_PROJECT}/export")
def export() -> ResponseReturnValue:
    wished = wishes()
    with scratch_file() as packed:
        warn(exporting.export_zip(reader(), here().project.id, packed, wished))
        return download(packed, wished.format)


@views.post(f"{_IN_PROJECT}/archive")
def archive() -> ResponseReturnValue:
    with scratch_file() as packed:
        warn(standing.Summary(damaged=archives.write(reader(), here().project.id, packed)))
        return download(packed, "archive")


@views.get(f"{_IN_PROJECT}/personal-data")
def personal() -> ResponseReturnValue:
    left_out, after = "left_out" in request.args, request.args.get("after", "")
    found = privacy.stretch(reader(), here().project.id, left_out=left_out, after=after)
    return render_template("personal.html", found=found, left_out=left_out)


@views.post(f"{_IN_PROJECT}/import")
def upload() -> ResponseReturnValue:
    author = None if "suggestions" in request.form else request.form["author"]
    errands.import_labels(workspace(), here().project.id, fields.files(), author)
    return redirect(url_for("pages.index"))


@views.post("/archives")
def load_archive() -> ResponseReturnValue:
    if not (file := request.files.get("archive")):
        raise InputError(t("Choose a project's archive."))
    loaded = archives.load(workspace(), file.stream)
    if loaded.is_new:
        flash(
            t("Made this project from the archive. Its people can sign in once you send them a link."), "good"
        )
    else:
        flash(t("Nothing was added: that archive is already here, as this project."), "warn")
    if loaded.renamed:
        flash(
            t(
                "These names were taken here, so they have a number: {names}.",
                names=_some([*loaded.renamed.values()]),
            ),
            "warn",
        )
    return redirect(url_for("projects.team", project_id=loaded.project_id))


def form_values() -> dict[str, object]:
    """What the form of an export or a release shows."""
    members = [user for user, _ in projects.members(reader(), here().project.id)]
    return {"members": members, "preview": standing.preview(reader(), here().project)}


def wishes() -> exporting.Wishes:
    """What that form asks for."""
    how, _, name = request.form.get("choice", "").partition(":")
    choice = standing.Choice(name if how == "of" else None, name if how == "prefer" else None, how == "skip")
    wanted = request.form.get("format", "webdocs")
    for known in get_args(Format):
        if known == wanted:
            return exporting.Wishes(known, choice, "pages" in request.form, "drafts" in request.form)
    raise InputError(t("Choose one of the formats."))


def warn(summary: standing.Summary) -> None:
    if summary.damaged:
        flash(
            t(
                "All else was written, but these pages' stored data is damaged: {names}.",
                names=_some(summary.damaged),
            ),
            "bad",
        )
    if summary.too_long:
        flash(
            t(
                "The paper's loader reads only {n} blocks, and these pages have more: {names}.",
                n=LOADER_LIMIT,
                names=_some(summary.too_long),
            ),
            "warn",
        )


@contextmanager
def scratch_file() -> Iterator[IO[bytes]]:
    """It stays open if all goes well, for `download` to send and close."""
    with ExitStack() as cleanup:
        yield cleanup.enter_context(TemporaryFile())
        cleanup.pop_all()


def download(packed: IO[bytes], what: str) -> Response:
    size = packed.tell()
    packed.seek(0)
    name = f"{file_name(f'{here().project.name}-{what}')}.zip"
    response = send_file(packed, as_attachment=True, download_name=name, max_age=0)
    response.content_length, response.headers["Cache-Control"] = size, "no-store"
    # curl takes the ASCII name, of which a Chinese project's would leave "-v1.zip", an option to any command.
    named = response.headers["Content-Disposition"]
    response.headers["Content-Disposition"] = re.sub(r'(filename="?)[ .-]+', r"\1webdp-", named, count=1)
    return response


def _some(named: list[str]) -> str:
    """Few enough for a notice, which travels in a cookie."""
    return listed(named)[:_LONGEST_NAMES]

"""Exporting and importing datasets in the browser."""

import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from flask import Blueprint, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from annotator.campaign import exporting, jobs, names, projects, uploads
from annotator.capture.sources import file_name
from annotator.discourse.errors import InputError
from annotator.web.context import here, reader, workspace
from annotator.web.language import t

views = Blueprint("data", __name__, url_prefix="/projects/<int:project_id>")


@views.get("/data")
def index() -> ResponseReturnValue:
    members = [user for user, _ in projects.members(reader(), here().project.id)]
    return render_template(
        "data.html", members=members, summary=exporting.preview(reader(), here().project.id)
    )


@views.post("/export")
def export() -> ResponseReturnValue:
    how, _, name = request.form.get("choice", "").partition(":")
    choice = exporting.Choice(name if how == "of" else None, name if how == "prefer" else None, how == "skip")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        exporting.export(reader(), here().project.id, folder, choice, with_pages="pages" in request.form)
        packed = TemporaryFile()  # noqa: SIM115 - send_file closes it
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for path in sorted(folder.rglob("*")):
                archive.write(path, path.relative_to(folder))
    packed.seek(0)
    return send_file(
        packed, as_attachment=True, download_name=f"{file_name(here().project.name)}-webdocs.zip"
    )


@views.post("/import")
def upload() -> ResponseReturnValue:
    author = None if "suggestions" in request.form else names.tidy(request.form["author"])
    files = [(file.filename, file.read()) for file in request.files.getlist("files") if file.filename]
    if not files:
        raise InputError(t("Choose a zip of a dataset, or some of its .tsv files."))
    label, packed = uploads.pack(files)
    with workspace().write() as session:
        jobs.enqueue(session, here().project.id, "import", label, packed, author=author)
    return redirect(url_for("pages.index"))

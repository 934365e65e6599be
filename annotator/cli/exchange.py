"""Commands that bring datasets in and send them out."""

import atexit
import gc
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from annotator.cli import options, publishing
from annotator.cli.output import conclude, tell, with_progress
from annotator.discourse.errors import naming
from annotator.discourse.wording import counted

if TYPE_CHECKING:
    from annotator.campaign import Session
    from annotator.capture.browser import Browser


@click.command("import")
@click.argument("path", type=options.PATH)
@click.option("--as", "author", metavar="NAME", help="Whose work it is. They are made if need be.")
@click.option("--suggestions", is_flag=True, help="It is a model's output, for annotators to start from.")
@options.pages
@options.offline
@options.project
@options.data
def import_(
    path: Path,
    author: str | None,
    suggestions: bool,
    pages: Path | None,
    offline: bool,
    project: str | None,
    data: Path | None,
) -> None:
    """Load a dataset, one folder of it or one file as NAME's submitted work, or as suggestions.

    It reads WebDocs and JSON Lines. A project's archive becomes a new project.
    """
    _collect_seldom()
    from annotator.campaign import names, projects
    from annotator.campaign.exchange import importing
    from annotator.formats import incoming

    if path.suffix.lower() == ".zip" and path.is_file():
        return _import_archive(path, project, data, is_misused=bool(author or suggestions or pages))
    if suggestions == (author is not None):
        raise click.UsageError("Give either --as NAME or --suggestions.")
    entries, author = incoming.entries(path), None if author is None else names.tidy(author)
    options.check_folder(pages)
    tell([importing.note_on(path, entries)])
    with (
        options.open_workspace(data) as workspace,
        projects.to_add_to(workspace, project) as chosen,
        _browser(offline) if pages else nullcontext() as browser,
    ):
        outcomes = importing.import_documents(workspace, chosen, author, entries, pages, browser)
        states = tell(with_progress(outcomes, len(entries), "Importing"))
    return conclude(states, "Imported", "document", skipped="unchanged")


def _browser(offline: bool) -> "Browser":
    from annotator.capture.browser import Browser

    return Browser(options.network(offline))


def _collect_seldom() -> None:
    """Looking for cycles among modules and blocks, which have none to free, is slow, at exit too."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def _import_archive(path: Path, name: str | None, data: Path | None, *, is_misused: bool) -> None:
    from annotator.campaign.exchange import archives

    if not archives.is_archive(path):
        raise click.ClickException(
            f"{path} is not a project's archive, or is cut short. Unzip a dataset first."
        )
    if is_misused:
        raise click.UsageError(
            "An archive has its own people and pages: give no --as, --suggestions or --pages."
        )
    with options.open_workspace(data) as workspace, naming(path), path.open("rb") as file:
        loaded = archives.load(workspace, file, name)
    if not loaded.is_new:
        click.echo(f"Nothing was added: this archive is already here as the project “{loaded.name}”.")
        return
    click.echo(f"Made the project “{loaded.name}”. Its people can sign in once a lead sends them a link.")
    for old, new in loaded.renamed.items():
        click.echo(f"“{old}” is called “{new}”, as the name is taken here.")


@click.command()
@click.argument("folder", metavar="DIR", type=options.PATH)
@publishing.wishes("archive")
@click.option("--with-drafts", is_flag=True, help="Include unsubmitted work, apart, in drafts/.")
@click.option("--release", metavar="NAME", help="Write this release, exactly as it was made.")
@options.project
@options.data
def export(folder: Path, release: str | None, project: str | None, data: Path | None, **wished: Any) -> None:
    """Write the submitted work as a dataset: each page's gold, else the tree that all agree on.

    An archive is the whole project, and is not for publishing. DIR may then be a .zip file.
    """
    _collect_seldom()
    from annotator.campaign import projects
    from annotator.campaign.exchange import exporting

    format_name = wished["format"]
    if (release or format_name == "archive") and any(wished[name] for name in wished if name != "format"):
        raise click.UsageError("A release or an archive goes out whole: it takes no choice of work or pages.")
    with options.open_workspace(data, make=False) as workspace, workspace.read() as session:
        project_id = projects.choose(session, project).id
        if release:
            return _export_release(session, project_id, release, format_name, folder)
        if format_name == "archive":
            return _export_archive(session, project_id, folder)
        with publishing.advising():
            summary = exporting.export(session, project_id, folder, publishing.wishes_of(**wished))
    drafts = f" and {counted(summary.drafts, 'draft')}" if wished["with_drafts"] else ""
    click.echo(f"Exported {counted(summary.documents, 'document')}{drafts} to {folder}.")
    return publishing.warn(summary)


def _export_release(session: "Session", project_id: int, name: str, wanted: str | None, folder: Path) -> None:
    from annotator.campaign.exchange import releases

    release = releases.named(session, project_id, name)
    if wanted not in (None, release.format):
        raise click.ClickException(
            f"The release “{release.name}” was made as {release.format}, and never changes."
        )
    releases.export(session, release, folder)
    click.echo(
        f"Exported the release “{release.name}”, of {counted(release.documents, 'document')}, to {folder}."
    )


def _export_archive(session: "Session", project_id: int, place: Path) -> None:
    from annotator.campaign.exchange import archives

    path = place if place.suffix.lower() == ".zip" else archives.file_in(session, project_id, place)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o600, exist_ok=False)
    try:
        with path.open("wb") as file:
            damaged = archives.write(session, project_id, file)
    except BaseException:
        path.unlink()
        raise
    click.echo(f"Wrote {path}. It holds names, drafts and notes, so it is not for publishing.")
    publishing.refuse_damaged(damaged)


COMMANDS = (import_, export, publishing.release, publishing.personal_data)

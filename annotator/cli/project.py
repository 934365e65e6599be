"""Commands that work on a project: add, import, export, agreement."""

from itertools import chain
from pathlib import Path

import click

from annotator.cli import options
from annotator.cli.output import conclude, print_figures, tell, with_progress
from annotator.discourse.errors import InputError
from annotator.discourse.wording import counted


@click.command()
@click.argument("given", metavar="SOURCE...", nargs=-1, required=True)
@options.offline
@options.project
@options.data
def add(given: tuple[str, ...], offline: bool, project: str | None, data: Path | None) -> None:
    """Capture pages into the project: URLs, saved HTML files, folders of them, and lists of URLs."""
    from annotator.campaign import adding, projects
    from annotator.capture.browser import Browser
    from annotator.pipeline.inputs import sources_in

    sources, faults = sources_in(given)
    if not sources:
        return conclude(tell(faults), "Added", "page")
    network = options.network(offline, [source.url for source in sources if source.is_live])
    with options.open_workspace(data) as workspace, Browser(network) as browser:
        with workspace.write() as session:
            project_id = projects.choose(session, project, make=True).id
        outcomes = with_progress(
            adding.add(workspace, project_id, sources, browser), len(sources), "Capturing"
        )
        states = tell(chain(faults, outcomes))
    return conclude(states, "Added", "page")


@click.command("import")
@click.argument("path", type=options.PATH)
@click.option(
    "--as", "author", required=True, metavar="NAME", help="Whose work it is. They are made if need be."
)
@options.pages
@options.offline
@options.project
@options.data
def import_(
    path: Path, author: str, pages: Path | None, offline: bool, project: str | None, data: Path | None
) -> None:
    """Load a WebDocs dataset, one folder of it or one file as NAME's submitted work."""
    from annotator.campaign import importing, names, projects
    from annotator.capture.browser import Browser
    from annotator.formats import dataset

    entries, author = dataset.entries(path), names.tidy(author)
    options.check_folder(pages)
    with options.open_workspace(data) as workspace, Browser(options.network(offline)) as browser:
        with workspace.write() as session:
            chosen = projects.choose(session, project, make=True)
        outcomes = importing.import_documents(workspace, chosen, author, entries, pages, browser)
        states = tell(with_progress(outcomes, len(entries), "Importing"))
    conclude(states, "Imported", "document", skipped="unchanged")


@click.command()
@click.argument("folder", metavar="DIR", type=options.PATH)
@click.option(
    "--format", type=click.Choice(["webdocs"], case_sensitive=False), default="webdocs", expose_value=False
)
@click.option("--of", metavar="NAME", help="Export this person's work alone.")
@click.option(
    "--prefer", metavar="NAME", help="Where people differ and there is no gold, take this person's work."
)
@click.option(
    "--skip-disputed", is_flag=True, help="Leave out pages where people differ and there is no gold."
)
@click.option("--with-pages", is_flag=True, help="Include the saved pages, in pages/.")
@options.project
@options.data
def export(
    folder: Path,
    of: str | None,
    prefer: str | None,
    skip_disputed: bool,
    with_pages: bool,
    project: str | None,
    data: Path | None,
) -> None:
    """Write the submitted work as a dataset: each page's gold, else the tree that all agree on."""
    from annotator.campaign import exporting, projects

    with options.open_workspace(data, make=False) as workspace, workspace.read() as session:
        choice = exporting.Choice(of, prefer, skip_disputed)
        try:
            summary = exporting.export(
                session, projects.choose(session, project).id, folder, choice, with_pages=with_pages
            )
        except exporting.DisputeError as error:
            ways = "Choose their gold in the browser, or use --prefer NAME, --of NAME or --skip-disputed."
            raise InputError(f"{error} {ways}") from error
    for line in (f"Exported {counted(summary.documents, 'document')} to {folder}.", *summary.notes()):
        click.echo(line)


@click.command()
@options.as_json
@options.project
@options.data
def agreement(as_json: bool, project: str | None, data: Path | None) -> None:
    """Score the pages that two or more people have submitted."""
    from annotator.campaign import projects
    from annotator.campaign.agreement import measure

    with options.open_workspace(data, make=False) as workspace, workspace.read() as session:
        report = measure(session, projects.choose(session, project).id)
    if not as_json and not report.total.documents:
        return click.echo("Agreement is not available: no page has been submitted by two people.")
    print_figures(report.total, as_json, assisted_documents=report.assisted_pages)
    if report.assisted_pages and not as_json:
        click.echo(
            f"Suggestions were shown on {counted(report.assisted_pages, 'document')}, which raises agreement."
        )
    return None

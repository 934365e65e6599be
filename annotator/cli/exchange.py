"""Commands that bring datasets in and send them out."""

from pathlib import Path

import click

from annotator.cli import options
from annotator.cli.output import conclude, tell, with_progress
from annotator.discourse.errors import InputError
from annotator.discourse.wording import counted, listed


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
    """Load a WebDocs dataset, one folder of it or one file as NAME's submitted work, or as suggestions."""
    from annotator.campaign import importing, names, projects
    from annotator.capture.browser import Browser
    from annotator.formats import dataset

    if suggestions == (author is not None):
        raise click.UsageError("Give either --as NAME or --suggestions.")
    entries, author = dataset.entries(path), None if author is None else names.tidy(author)
    options.check_folder(pages)
    tell([importing.note_on(path, entries)])
    with (
        options.open_workspace(data) as workspace,
        projects.to_add_to(workspace, project) as chosen,
        Browser(options.network(offline)) as browser,
    ):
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
    click.echo(f"Exported {counted(summary.documents, 'document')} to {folder}.")
    if summary.disputed:
        click.echo(f"Left out, as people differ on them: {listed(summary.disputed)}.")
    for warning in summary.warnings():
        click.echo(warning)


COMMANDS = (import_, export)

"""Commands that work on a project: add, import, export, agreement."""

from pathlib import Path

import click

from annotator.cli import options
from annotator.cli.output import conclude, print_figures, tell, with_progress
from annotator.discourse.errors import InputError
from annotator.discourse.wording import counted, listed


@click.command()
@click.argument("given", metavar="SOURCE...", nargs=-1, required=True)
@click.option(
    "--depth", type=click.IntRange(0), default=0, metavar="N", help="Follow links this many levels deep."
)
@click.option(
    "--max-pages",
    type=click.IntRange(1),
    default=500,
    show_default=True,
    metavar="N",
    help="For a crawl or sitemap.",
)
@click.option(
    "--match", default="", metavar="TEXT", help="Follow only URLs that hold this. * stands for anything."
)
@click.option(
    "--site", "sites", multiple=True, metavar="HOST", help="Follow links to this site and its subdomains too."
)
@options.keep_notices
@options.delay
@options.offline
@options.project
@options.data
def add(
    given: tuple[str, ...],
    depth: int,
    max_pages: int,
    match: str,
    sites: tuple[str, ...],
    keep_notices: bool,
    delay: float,
    offline: bool,
    project: str | None,
    data: Path | None,
) -> None:
    """Capture pages into the project.

    A SOURCE is a URL, a sitemap, a list of URLs, an HTML, MHTML, WARC or WACZ file, or a folder or zip.
    """
    from annotator.campaign import adding, projects
    from annotator.capture.browser import Browser
    from annotator.capture.crawl import Scope
    from annotator.capture.urls import sites_in
    from annotator.pipeline.batches import Outcome
    from annotator.pipeline.gathering import Wishes
    from annotator.pipeline.inputs import hosts_of, inputs_in, scratch_unzipper

    wishes = Wishes(Scope(depth, max_pages, sites_in(" ".join(sites)), match), keep_notices)
    with scratch_unzipper() as unzipper:
        inputs = inputs_in(given, unzipper)
        if len(faults := [item for item in inputs if isinstance(item, Outcome)]) == len(inputs):
            return conclude(tell(faults), "Added", "page")
        with (
            options.open_workspace(data) as workspace,
            projects.to_add_to(workspace, project) as chosen,
            Browser(options.network(offline, hosts_of(inputs), delay)) as browser,
        ):
            outcomes = adding.add(workspace, chosen.id, inputs, browser, wishes)
            states = tell(with_progress(outcomes, None if depth else len(inputs), "Capturing"))
    return conclude(states, "Added", "page")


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

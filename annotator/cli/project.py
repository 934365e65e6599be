"""The command that adds pages to a project."""

from pathlib import Path

import click

from annotator.cli import options
from annotator.cli.output import conclude, tell, with_progress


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

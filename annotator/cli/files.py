"""The command that goes from pages to trees, with no database."""

from pathlib import Path

import click

from annotator.cli import options
from annotator.cli.output import conclude, tell, with_progress


@click.command()
@click.argument("given", metavar="SOURCE...", nargs=-1, required=True)
@click.option(
    "-o", "--output", required=True, type=options.PATH, metavar="DIR", help="Where the .tsv files go."
)
@options.pages
@click.option(
    "--model",
    type=options.PATH,
    metavar="FILE",
    help="A model from `webdp train`. [default: the bundled one]",
)
@options.keep_notices
@options.delay
@options.offline
def parse(
    given: tuple[str, ...],
    output: Path,
    pages: Path | None,
    model: Path | None,
    keep_notices: bool,
    delay: float,
    offline: bool,
) -> None:
    """Write each page's main content and its tree as a WebDocs file, with no database.

    Given WebDocs files, it keeps their blocks, ignores their labels, and takes layout from --pages.
    """
    from annotator.capture.browser import Browser
    from annotator.capture.crawl import Robots
    from annotator.pipeline.api import parser_loader
    from annotator.pipeline.gathering import Gatherer, Wishes
    from annotator.pipeline.inputs import hosts_of, inputs_in, scratch_unzipper
    from annotator.pipeline.parsing import documents_in, parse_into

    options.check_folder(pages)
    load = parser_loader(model, offline=offline)
    found = {name: documents_in(name) for name in given}
    documents = [entry for entries in found.values() for entry in entries]
    with scratch_unzipper() as unzipper:
        inputs = inputs_in([name for name in found if not found[name]], unzipper)
        with Browser(options.network(offline, hosts_of(inputs), delay)) as browser:
            wishes = Wishes(keep_notices=keep_notices)
            gatherer = Gatherer(browser, Robots(browser), load, wishes)
            outcomes = parse_into(output, inputs, documents, pages, gatherer)
            states = tell(with_progress(outcomes, len(inputs) + len(documents), "Parsing"))
    conclude(states, "Parsed", "page")

"""Commands that go from files to files: parse and train."""

import sys
from collections import Counter
from pathlib import Path

import click

from annotator.cli import options
from annotator.cli.output import conclude, tell, with_progress
from annotator.discourse.errors import InputError
from annotator.discourse.wording import counted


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
    load = parser_loader(model)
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


@click.command()
@click.argument("folder", metavar="[DATASET]", required=False, type=options.PATH)
@click.option("-o", "--output", required=True, type=options.PATH, metavar="MODEL", help="The file to write.")
@click.option(
    "--architecture", type=click.Choice(["boosted-trees"]), default="boosted-trees", expose_value=False
)
@click.option("--adapt", is_flag=True, help="Start from the bundled parser. With a project, it always does.")
@options.pages
@click.option("--offline", is_flag=True, hidden=True, expose_value=False)
@options.project
@options.data
def train(
    folder: Path | None, output: Path, adapt: bool, pages: Path | None, project: str | None, data: Path | None
) -> None:
    """Train a parser on a dataset's train/ folder, or on the project's submitted work.

    Layout comes from --pages, else from the dataset's pages/ folder. Pages are opened offline.
    """
    from annotator.discourse.schema import WEBDP
    from annotator.parsing import tree
    from annotator.pipeline.batches import Outcome
    from annotator.pipeline.datasets import load_examples, training_set

    options.check_folder(pages)
    if output.is_dir():
        raise InputError(f"{output}: it is a folder; name the model's file")
    states: Counter[str] = Counter()
    schema = WEBDP
    if folder:
        entries, pages = training_set(folder, pages)
        loaded = list(with_progress(load_examples(entries, pages), len(entries), "Reading"))
        states = tell(Outcome.of(error) for error in loaded if isinstance(error, InputError))
        examples = [example for example in loaded if isinstance(example, tree.Example)]
    else:
        from annotator.campaign import parsers, projects

        with options.open_workspace(data, make=False) as workspace, workspace.read() as session:
            chosen = projects.choose(session, project)
            examples, schema = parsers.examples(session, chosen.id), chosen.schema
    click.echo(f"Training on {counted(len(examples), 'page')}.", err=True)
    parser = tree.adapt(examples, schema) if adapt or not folder else tree.train(examples)
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_bytes(parser.to_bytes())
    click.echo(f"Wrote {output}.")
    sys.exit(1 if states["failed"] else 0)

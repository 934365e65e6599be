"""Commands that train parsers, compare them, and put one to use."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from annotator.cli import options, training_options
from annotator.cli.output import tell, with_progress
from annotator.cli.training_options import ARCHITECTURE, BOOSTED
from annotator.discourse.errors import InputError, naming
from annotator.discourse.wording import counted

if TYPE_CHECKING:
    from annotator.discourse.schema import Schema
    from annotator.formats.dataset import Entry
    from annotator.parsing.tree import Example
    from annotator.pipeline.baselines import Data

_NEURAL = "The options from --encoder to --rate are for the neural architectures: see docs/baselines.md."
_dataset = click.argument("folder", metavar="[DATASET]", required=False, type=options.PATH)


@click.command(epilog=_NEURAL)
@_dataset
@click.option("-o", "--output", required=True, type=options.PATH, metavar="MODEL", help="The file to write.")
@click.option("--architecture", type=ARCHITECTURE, default=BOOSTED, show_default=True)
@click.option(
    "--adapt", is_flag=True, help="Start from the bundled parser, as boosted-trees does on a project."
)
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), help="Of the random numbers. [default: 0]")
@training_options.neural
@options.pages
@options.offline
@options.project
@options.data
def train(
    folder: Path | None,
    output: Path,
    architecture: str,
    adapt: bool,
    seed: int | None,
    pages: Path | None,
    offline: bool,
    project: str | None,
    data: Path | None,
    **given: Any,
) -> None:
    """Train a parser on a dataset's train/ folder, or on the project's submitted work.

    For boosted-trees, layout comes from --pages, else from the dataset's pages/ folder, opened offline.
    """
    from msgspec.structs import replace

    from annotator.parsing import neural, tree
    from annotator.pipeline.datasets import schema_of, training_set

    settings = training_options.settings_of([architecture], given)[architecture]
    adapts = not settings and (adapt or not folder)
    if settings and (adapt or pages):
        raise click.UsageError(
            f"{'--adapt' if adapt else '--pages'} is for {BOOSTED}, not for {architecture}."
        )
    if adapts and seed is not None:
        raise click.UsageError("--seed does not apply when the bundled parser is adapted.")
    options.check_folder(pages)
    if output.is_dir():
        raise InputError(f"{output}: it is a folder; name the model's file")
    states: Counter[str] = Counter()
    if folder:
        (entries, pages), schema = training_set(folder, pages), schema_of(folder)
        examples = _read(entries, None if settings else pages, schema, states)
    else:
        from annotator.campaign import parsers, projects

        with options.open_workspace(data, make=False) as workspace, workspace.read() as session:
            chosen = projects.choose(session, project)
            examples, schema = parsers.examples(session, chosen.id), chosen.schema
    output.parent.mkdir(parents=True, exist_ok=True)
    _say(f"Training on {counted(len(examples), 'page')}.")
    parser: tree.Parser
    if settings:
        parser = neural.train(examples, replace(settings, seed=seed or 0), offline=offline, tell=_progress)
    else:
        parser = tree.adapt(examples, schema) if adapts else tree.train(examples, seed or 0)
    output.write_bytes(parser.to_bytes())
    click.echo(f"Wrote {output}.")
    sys.exit(1 if states["failed"] else 0)


@click.command(epilog=_NEURAL)
@_dataset
@click.option("-o", "--output", required=True, type=options.PATH, metavar="DIR", help="Where the tables go.")
@click.option(
    "--architecture", "architectures", type=ARCHITECTURE, multiple=True, help="Repeatable. [default: all]"
)
@click.option("--seeds", type=click.IntRange(1, 100), default=3, show_default=True, help="Runs of each.")
@click.option("--jobs", type=click.IntRange(1), default=1, show_default=True, help="Runs at once.")
@click.option("--second", type=options.PATH, metavar="DIR", help="A second labelling, for the agreement.")
@click.option("--ablations", is_flag=True, help="Also train the variants of node-based.")
@click.option("--also-encoder", metavar="NAME", multiple=True, help="An encoder for --ablations to try too.")
@training_options.neural
@options.pages
@options.offline
@options.project
@options.data
def baselines(
    folder: Path | None,
    output: Path,
    architectures: tuple[str, ...],
    seeds: int,
    jobs: int,
    second: Path | None,
    ablations: bool,
    also_encoder: tuple[str, ...],
    pages: Path | None,
    offline: bool,
    project: str | None,
    data: Path | None,
    **given: Any,
) -> None:
    """Train parsers over several seeds, on a dataset or the project, and write their scores side by side.

    It scores on test/ if that has documents, else on dev/. Run it again to go on where it stopped.
    """
    from annotator.pipeline.baselines import compare, variants
    from annotator.report.baselines import as_markdown, tables

    names = architectures or tuple(ARCHITECTURE.choices)
    settings = training_options.settings_of([*names, *["node-based"] * ablations], given)
    basic = settings["node-based"] if ablations else None
    if also_encoder and not (basic and basic.text):
        raise click.UsageError("--also-encoder needs --ablations, and the text.")
    if not folder and (second or pages):
        raise click.UsageError("--second and --pages need a DATASET.")
    options.check_folder(pages)
    if output.is_file():
        raise InputError(f"{output}: it is a file; name a folder")
    states: Counter[str] = Counter()
    if folder:
        found = _dataset_data(folder, pages, second, BOOSTED in names, states)
    else:
        from annotator.campaign import projects
        from annotator.campaign.measuring.baselines import data_of

        with options.open_workspace(data, make=False) as workspace, workspace.read() as session:
            found = data_of(session, projects.choose(session, project).id)
    _say(f"Training on {counted(len(found.training), 'page')}, and scoring on {found.split}/.")
    varied = variants(basic, list(map(training_options.encoder_named, also_encoder))) if basic else None
    parsers = {name: settings[name] for name in names}
    result = compare(
        found, parsers, output, ablations=varied, seeds=seeds, jobs=jobs, offline=offline, tell=_say
    )
    click.echo(as_markdown(tables(result)[0]))
    click.echo(f"Wrote {output / 'baselines.html'}, and the same as .md, .csv and .json.")
    sys.exit(1 if states["failed"] else 0)


@click.command("use-model")
@click.argument("model", type=options.PATH)
@options.project
@options.data
def use_model(model: Path, project: str | None, data: Path | None) -> None:
    """Add a model from `webdp train` to the project's parsers, and put it to use."""
    from annotator.campaign import model_files, projects

    with options.open_workspace(data, make=False) as workspace:
        with workspace.read() as session:
            project_id = projects.choose(session, project).id
        with naming(model):
            number = model_files.add(workspace, project_id, [(model.name, model.read_bytes())])
    click.echo(f"Parser {number} is in use.")


def _dataset_data(
    folder: Path, pages: Path | None, second: Path | None, needs_layout: bool, states: Counter[str]
) -> "Data":
    from annotator.pipeline import datasets, scoring
    from annotator.pipeline.baselines import Data

    (training, pages), (split, entries) = datasets.training_set(folder, pages), datasets.scored_set(folder)
    agreement, failures = scoring.agreement_in(folder, second)
    states += tell(failures)
    schema = datasets.schema_of(folder)
    read = [_read(each, pages if needs_layout else None, schema, states) for each in (training, entries)]
    return Data(read[0], read[1], split, agreement, schema)


def _read(
    entries: list["Entry"], pages: Path | None, schema: "Schema", states: Counter[str]
) -> list["Example"]:
    """A malformed document is named, counted in `states`, and left out."""
    from annotator.pipeline.batches import Outcome
    from annotator.pipeline.datasets import load_examples

    loaded = list(with_progress(load_examples(entries, pages, schema), len(entries), "Reading"))
    states += tell(Outcome.of(error) for error in loaded if isinstance(error, InputError))
    return [example for example in loaded if not isinstance(example, InputError)]


def _say(message: str) -> None:
    click.echo(message, err=True)


def _progress(message: str) -> None:
    """On a terminal, each message takes the place of the one before."""
    click.echo(f"{message:<50}\r" if sys.stderr.isatty() else f"{message}\n", err=True, nl=False)


COMMANDS = (train, baselines, use_model)

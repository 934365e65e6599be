"""Commands that compare labellings."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from annotator.cli import options
from annotator.cli.output import print_json, print_report, tell
from annotator.discourse.errors import InputError
from annotator.discourse.wording import counted, listed

if TYPE_CHECKING:
    from annotator.campaign import Workspace
    from annotator.campaign.measuring.agreement import Agreement
    from annotator.discourse.schema import Schema
    from annotator.report.comparison import Pair

_PARSING_SECONDS = 10
_report = click.option(
    "--report",
    "target",
    type=options.PATH,
    metavar="PATH",
    help="Write the whole report: to a .html, .csv or .json file, or as all three to a folder.",
)


@click.command()
@click.option(
    "--between",
    nargs=2,
    default=("all", "all"),
    metavar="SIDE SIDE",
    help="Each is all (the annotators), gold, model, or a person's name. [default: all all]",
)
@_report
@options.as_json
@options.project
@options.data
def agreement(
    between: tuple[str, str], target: Path | None, as_json: bool, project: str | None, data: Path | None
) -> None:
    """Score the pages that two or more people have submitted."""
    from annotator.report.summary import Report, by_assistance

    with options.open_workspace(data, make=False) as workspace:
        found = _measure(workspace, project, between)
    _write(found.pairs, found.schema, target)
    apart = {kind: Report(pairs, found.schema) for kind, pairs in by_assistance(found.pairs).items()}
    if found.learned:
        click.echo(f"Left out: {counted(found.learned, 'document')} that the model was trained on.", err=True)
    if found.damaged:
        click.echo(f"Left out: a damaged tree in {listed(list(found.damaged))}.", err=True)
    if as_json:
        more = {kind: report.summary() for kind, report in apart.items()}
        whole = Report(found.pairs, found.schema).summary()
        return print_json({**whole, "assisted_documents": found.assisted_pages, **more})
    if not found.pairs:
        lack = "been submitted by two people" if set(between) == {"all"} else "a tree from both sides"
        return click.echo(f"Agreement is not available: no page has {lack}.")
    for kind, report in (apart or {"": Report(found.pairs, found.schema)}).items():
        click.echo(f"{kind.capitalize()}: " if kind else "", nl=False)
        print_report(report)
    if found.assisted_pages:
        shown_on = counted(found.assisted_pages, "document")
        click.echo(f"Suggestions were shown on {shown_on}, which raises agreement.")
    return None


@click.command()
@click.argument("gold", type=options.PATH)
@click.argument("predicted", metavar="PRED", type=options.PATH)
@_report
@options.as_json
def score(gold: Path, predicted: Path, target: Path | None, as_json: bool) -> None:
    """Compare two WebDocs files, or two folders of them paired by name, with no database."""
    from annotator.discourse.schema import WEBDP
    from annotator.pipeline import scoring
    from annotator.report.summary import Report

    pairs, outcomes = scoring.paired(gold, predicted)
    states = tell(outcomes, quietly=True)
    if pairs:
        _write(pairs, WEBDP, target)
        if as_json:
            print_json(Report(pairs).summary())
        else:
            print_report(Report(pairs))
    sys.exit(1 if states["failed"] else 0)


def _measure(workspace: "Workspace", project: str | None, between: tuple[str, str]) -> "Agreement":
    from annotator.campaign import names, projects
    from annotator.campaign.measuring import agreement, indexing, model_trees

    with workspace.read() as session:
        project_id = projects.choose(session, project).id
        known = {names.key(name): str(key) for key, name in agreement.annotators(session, project_id).items()}
        known |= {side: side for side in (agreement.ALL, agreement.GOLD, agreement.MODEL)}
        if unknown := [name for name in between if names.key(name) not in known]:
            raise InputError(f"“{unknown[0]}” is not all, gold, model, or someone who has submitted a page.")
        sides = agreement.sides(session, project_id, *(known[names.key(name)] for name in between))
    indexing.catch_up(workspace)
    if sides.second == agreement.MODEL:
        among = agreement.scored(sides.first)
        while left := model_trees.parse_some(workspace, project_id, among, _PARSING_SECONDS):
            click.echo(f"Parsing: {counted(left, 'page')} to go.", err=True)
    with workspace.read() as session:
        return agreement.measure(session, project_id, sides)


def _write(pairs: list["Pair"], schema: "Schema", target: Path | None) -> None:
    if target:
        from annotator.report.files import write

        click.echo(f"Wrote {', '.join(map(str, write(pairs, schema, target)))}.", err=True)


COMMANDS = (agreement, score)

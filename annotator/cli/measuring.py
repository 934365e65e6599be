"""Commands that compare labellings."""

import sys
from pathlib import Path

import click

from annotator.cli import options
from annotator.cli.output import print_figures, tell
from annotator.discourse.wording import counted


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


@click.command()
@click.argument("gold", type=options.PATH)
@click.argument("predicted", metavar="PRED", type=options.PATH)
@options.as_json
def score(gold: Path, predicted: Path, as_json: bool) -> None:
    """Compare two WebDocs files, or two folders of them paired by name, with no database."""
    from annotator.pipeline import scoring

    figures, outcomes = scoring.score(gold, predicted)
    states = tell(outcomes, quietly=True)
    if figures.documents:
        print_figures(figures, as_json)
    sys.exit(1 if states["failed"] else 0)


COMMANDS = (agreement, score)

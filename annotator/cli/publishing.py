"""Commands for releases and personal data, and what they share with export."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from annotator.cli import options
from annotator.discourse.errors import InputError
from annotator.discourse.wording import counted, listed

if TYPE_CHECKING:
    from annotator.campaign.exchange.exporting import Wishes
    from annotator.campaign.exchange.standing import Summary
    from annotator.formats.writing import Format

F = TypeVar("F", bound=Callable[..., Any])


def wishes(*more_formats: str) -> Callable[[F], F]:
    """The options that `wishes_of` takes."""
    formats = click.Choice(["webdocs", "jsonl", "conllu", "markdown", *more_formats], case_sensitive=False)
    undecided = "people differ and there is no gold"
    chosen = (
        click.option("--format", type=formats, help="[default: webdocs]"),
        click.option("--of", metavar="NAME", help="Export this person's work alone."),
        click.option("--prefer", metavar="NAME", help=f"Where {undecided}, take this person's work."),
        click.option("--skip-disputed", is_flag=True, help=f"Leave out pages where {undecided}."),
        click.option("--with-pages", is_flag=True, help="Include the saved pages, in pages/."),
    )

    def decorate(command: F) -> F:
        for option in reversed(chosen):
            command = option(command)
        return command

    return decorate


def wishes_of(
    format: "Format | None", of: str | None, prefer: str | None, skip_disputed: bool, **parts: bool
) -> "Wishes":
    from annotator.campaign.exchange.exporting import Wishes
    from annotator.campaign.exchange.standing import Choice

    return Wishes(format or "webdocs", Choice(of, prefer, skip_disputed), **parts)


@contextmanager
def advising() -> Iterator[None]:
    from annotator.campaign.exchange.exporting import DisputeError

    try:
        yield
    except DisputeError as error:
        ways = "Adjudicate in the browser, or use --prefer NAME, --of NAME or --skip-disputed."
        raise InputError(f"{error} {ways}") from error


def warn(summary: "Summary") -> None:
    from annotator.formats.webdocs import LOADER_LIMIT

    cut = f"The paper's loader reads only the first {LOADER_LIMIT} blocks of a document, and these have more"
    for remark, names in (
        ("Left out, as people differ on them", listed(summary.disputed)),
        ("These go out as gold, but someone has submitted them since", listed(summary.overtaken)),
        (cut, ", ".join(summary.too_long)),
        ("The paper's loader does not know these labels", ", ".join(summary.unknown_labels)),
    ):
        if names:
            click.echo(f"{remark}: {names}.")
    refuse_damaged(summary.damaged)


def refuse_damaged(names: list[str]) -> None:
    if names:
        raise InputError(
            f"All else was written, but these pages' stored data is damaged: {', '.join(names)}."
        )


@click.group()
def release() -> None:
    """Keep an export for good, under a name. `webdp export DIR --release NAME` writes it."""


@release.command()
@click.argument("name")
@wishes()
@options.project
@options.data
def create(name: str, project: str | None, data: Path | None, **wished: Any) -> None:
    """Pin today's work, splits, labels, guideline and report, with both sides of the overlap."""
    from annotator.campaign import projects
    from annotator.campaign.exchange import releases

    with options.open_workspace(data, make=False) as workspace, advising():
        with workspace.read() as session:
            project_id = projects.choose(session, project).id
        summary = releases.make(workspace, project_id, name, wishes_of(**wished))
    click.echo(f"Made the release “{name}”, of {counted(summary.documents, 'document')}.")
    warn(summary)


@release.command("list")
@options.project
@options.data
def list_(project: str | None, data: Path | None) -> None:
    """Each release's name, day, format, size in documents, and its zip's SHA-256."""
    from annotator.campaign import projects
    from annotator.campaign.exchange import releases

    with options.open_workspace(data, make=False) as workspace, workspace.read() as session:
        found = releases.listing(session, projects.choose(session, project).id)
    for one in found:
        click.echo(f"{one.name}  {one.created_at:%F}  {one.format}  {one.documents}  {one.sha256}")
    if not found:
        click.echo("There is no release yet: `webdp release create NAME` makes one.")


@release.command()
@click.argument("name")
@click.confirmation_option(prompt="It cannot be made again. Delete it?")
@options.project
@options.data
def delete(name: str, project: str | None, data: Path | None) -> None:
    """Delete a release for good."""
    from annotator.campaign import projects
    from annotator.campaign.exchange import releases

    with options.open_workspace(data, make=False) as workspace, workspace.write() as session:
        releases.remove(session, projects.choose(session, project).id, name)
    click.echo(f"Deleted the release “{name}”.")


@click.command("personal-data")
@click.option("--left-out", is_flag=True, help="Look in left-out blocks too, for JSON Lines and saved pages.")
@options.project
@options.data
def personal_data(left_out: bool, project: str | None, data: Path | None) -> None:
    """List the submitted blocks that look like personal data."""
    from annotator.campaign import projects
    from annotator.campaign.exchange import privacy

    total = 0
    with options.open_workspace(data, make=False) as workspace, workspace.read() as session:
        for find in privacy.finds(session, projects.choose(session, project).id, left_out=left_out):
            block = "a left-out block" if find.number is None else f"block {find.number}"
            click.echo(f"{find.page}, {block}: {find.kind}: {find.found}")
            total += 1
    click.echo(f"{counted(total, 'find')}. Names, faces and street addresses are not looked for.")

"""Commands that copy the whole database."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from annotator.cli import options
from annotator.cli.doctor import doctor
from annotator.discourse.wording import counted

if TYPE_CHECKING:
    from annotator.campaign.recovery.restoring import Contents


@click.command()
@click.argument("file", type=options.PATH)
@options.data
def backup(file: Path, data: Path | None) -> None:
    """Copy all the data into one file. People can work meanwhile.

    FILE may be an earlier backup, which is replaced, or a folder, in which the file gets a dated name.
    """
    from annotator.campaign.recovery import backups, places

    made = backups.make(options.data_folder(data), file)
    click.echo(f"Backed up to {made} ({places.megabytes(made.stat().st_size)}), and checked it.")


@click.command()
@click.argument("file", type=options.PATH)
@options.data
def restore(file: Path, data: Path | None) -> None:
    """Check a backup, and put it in place of all the data, which is kept. Stop the server first."""
    from annotator.campaign.recovery import restoring

    restored = restoring.restore(options.data_folder(data), file)
    click.echo(f"Restored {_described(restored.contents)} to {restored.database}.")
    if restored.kept:
        click.echo(f"What it replaced is kept as {restored.kept}")


@click.command()
@click.argument("url")
@options.data
def move(url: str, data: Path | None) -> None:
    """Move the data from SQLite to an empty PostgreSQL database. Stop the server first.

    URL is like postgresql://user:password@host/name.
    """
    from annotator.campaign.recovery import restoring

    moved = restoring.move(options.data_folder(data), url)
    click.echo(
        f"Moved {_described(moved.contents)}, and compared every row. The SQLite file is as it was.\n"
        "Set this for the server, every worker and every command, with the password if there is one:\n\n"
        f"  WEBDP_DATABASE_URL={moved.database}"
    )


def _described(contents: "Contents") -> str:
    pages, saves = counted(contents.pages, "page"), counted(contents.saves, "save")
    return f"{counted(contents.projects, 'project')} with {pages} and {saves}"


COMMANDS = (backup, restore, move, doctor)

"""Options and settings that several commands share."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from annotator.discourse.errors import InputError

if TYPE_CHECKING:
    from annotator.campaign import Workspace
    from annotator.capture.guard import Network

PATH = click.Path(path_type=Path)

data = click.option(
    "--data",
    type=PATH,
    envvar="WEBDP_DATA",
    metavar="DIR",
    help="The data folder. [default: WEBDP_DATA, else your own]",
)
project = click.option("--project", metavar="NAME", help="Needed only where there are several.")
offline = click.option("--offline", is_flag=True, help="Make no network request at all.")
delay = click.option(
    "--delay",
    type=click.FloatRange(0, 60),
    default=1.0,
    envvar="WEBDP_DELAY",
    show_default=True,
    metavar="SECONDS",
    help="The least time between two pages of one host.",
)
keep_notices = click.option(
    "--keep-notices", is_flag=True, help="Keep pages that look like an error, sign-in or verification screen."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
pages = click.option(
    "--pages", type=PATH, metavar="DIR", help="The folder that holds <name>.html for each document."
)


def data_folder(given: Path | None) -> Path:
    from platformdirs import user_data_path

    return given or user_data_path("webdp")


def open_workspace(given: Path | None, *, make: bool = True) -> "Workspace":
    """A command that only reads makes no folder, so that a mistyped one is noticed."""
    from annotator.campaign.workspace import DATABASE_FILE, Workspace, database_url

    folder = data_folder(given)
    if not make and not database_url() and not (folder / DATABASE_FILE).exists():
        raise InputError(f"{folder}: there is no data here yet; `webdp add` or `webdp import` makes it")
    return Workspace(folder)


def network(is_offline: bool, typed_hosts: Iterable[str] = (), delay: float = 1.0) -> "Network":
    from annotator.capture.guard import Network

    allowed = os.environ.get("WEBDP_LOCAL_HOSTS", "").lower().replace(",", " ").split()
    return Network(is_offline, frozenset([*allowed, *typed_hosts]), delay)


def check_folder(folder: Path | None) -> None:
    if folder and not folder.is_dir():
        raise InputError(f"{folder}: no such folder")

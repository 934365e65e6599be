"""A data folder and the database in it."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from sqlalchemy.orm import Session

from annotator.campaign.outages import blaming
from annotator.campaign.owner_only import close_to_others
from annotator.discourse.errors import InputError, naming
from annotator.store.database import Database
from annotator.store.models import Setting

if TYPE_CHECKING:
    from annotator.campaign.background.carrier import Carrier

DATABASE_FILE = "webdp.sqlite"
MOVED_FILE = "moved.txt"
"""In a data folder whose SQLite file has been moved to PostgreSQL, and must get no more saves."""


def database_url() -> str:
    """If it is set, the data is in PostgreSQL and not in the folder's file."""
    return os.environ.get("WEBDP_DATABASE_URL", "")


def database_of(folder: Path) -> Path | str:
    return database_url() or folder / DATABASE_FILE


def refuse_if_moved(folder: Path) -> None:
    if not database_url() and os.path.lexists(folder / MOVED_FILE):
        raise InputError(
            f"The data in {folder} has been moved to PostgreSQL: set WEBDP_DATABASE_URL. "
            f"To go back to the data as it was then, delete {MOVED_FILE} there."
        )


class Workspace(Database):
    def __init__(self, folder: Path) -> None:
        refuse_if_moved(folder)
        self.folder, place = folder, database_of(folder)
        with naming(folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if isinstance(place, Path) and not place.exists():
                place.touch(mode=0o600)
            close_to_others(folder)
        with blaming(place):
            super().__init__(place)

    @contextmanager
    def write(self) -> Iterator[Session]:
        """Workers hear of the jobs that it queued once it has committed."""
        with super().write() as session:
            yield session
        if queued := session.info.get("queued"):
            self.carrier.send(job.id for job in queued)

    @cached_property
    def carrier(self) -> "Carrier":
        from annotator.campaign.background.carrier import Carrier

        return Carrier(self)

    def close(self) -> None:
        if "carrier" in vars(self):
            self.carrier.close()
        super().close()

    def _before_migration(self, version: str) -> None:
        from annotator.campaign.recovery import backups

        backups.before_migration(self, version)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def secret(self, name: str) -> str:
        """A random value that is made at its first use, and stays."""
        with self.read() as session:
            if setting := session.get(Setting, name):
                return setting.value
        with self.write() as session:
            setting = session.get(Setting, name) or Setting(name=name, value=secrets.token_hex(32))
            session.add(setting)
            return setting.value

"""A data folder and the database in it."""

import os
import secrets
from pathlib import Path
from typing import Self

from annotator.discourse.errors import naming
from annotator.store.database import Database
from annotator.store.models import Setting

DATABASE_FILE = "webdp.sqlite"


def database_url() -> str:
    """If it is set, the data is in PostgreSQL and not in the folder's file."""
    return os.environ.get("WEBDP_DATABASE_URL", "")


class Workspace(Database):
    def __init__(self, folder: Path) -> None:
        self.folder, url = folder, database_url()
        with naming(folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not url:
                (folder / DATABASE_FILE).touch(mode=0o600)
        super().__init__(url or folder / DATABASE_FILE)

    def _before_migration(self, version: str) -> None:
        from annotator.campaign.recovery import backups

        backups.before_migration(self, version)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def secret(self, name: str) -> str:
        """A random value that is made at its first use, and stays."""
        with self.write() as session:
            setting = session.get(Setting, name) or Setting(name=name, value=secrets.token_hex(32))
            session.add(setting)
            return setting.value

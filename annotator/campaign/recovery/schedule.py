"""When a backup is due, and which old ones go. The record is a file, so that keeping it changes no data."""

import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec
from sqlalchemy import select

from annotator.campaign.recovery import places
from annotator.campaign.workspace import Workspace
from annotator.discourse.errors import InputError
from annotator.store.models import Page

_RECORD = "backups.json"
_RETRY_SECONDS = 15 * 60
_log = logging.getLogger(__name__)
_failed_at: dict[Path, float] = {}
"""By data folder. On a full disk, the record cannot say so."""


class Settings(msgspec.Struct):
    hours: float
    """0 turns the schedule off."""
    keep: int


class Record(msgspec.Struct):
    made: list[str] = []
    """The names of the files that the schedule made, the oldest first. It deletes no others."""
    good_at: float = 0
    """When the last of them was last seen to hold all the data."""
    tried_at: float = 0
    failure: str = ""

    def latest(self, shelf: Path) -> Path | None:
        return next((shelf / name for name in reversed(self.made) if (shelf / name).is_file()), None)


def settings() -> Settings:
    return Settings(_number("WEBDP_BACKUP_HOURS", 24, least=0), int(_number("WEBDP_BACKUP_KEEP", 7, least=1)))


def record_of(folder: Path) -> Record:
    try:
        return msgspec.json.decode((folder / _RECORD).read_bytes(), type=Record)
    except (OSError, msgspec.DecodeError):
        return Record()


def keep(workspace: Workspace, back_up: Callable[[Path | None], Path | None]) -> None:
    """Call `back_up` if it is time. It takes the latest backup, and gives None if nothing has changed."""
    folder, record, pause = workspace.folder, record_of(workspace.folder), float(_RETRY_SECONDS)
    try:
        with suppress(InputError):
            pause = min(pause, settings().hours * 3600)
        if _is_within(max(record.tried_at, _failed_at.get(folder, 0)), pause):
            return
        wanted, shelf = settings(), places.backups_of(folder)
        is_recent = _is_within(record.good_at, wanted.hours * 3600) and record.latest(shelf)
        if not wanted.hours or (is_recent and not record.failure):
            return
        with workspace.read() as session:
            if session.scalar(select(Page.id).limit(1)) is None:
                return
        # Other workers on this folder now leave it to this one.
        record.tried_at = time.time()
        _write(folder, record)
        if path := back_up(record.latest(shelf)):
            record.made = [*(name for name in record.made if name != path.name), path.name]
            _log.info("Backed up to %s", path)
        record.good_at, record.failure = record.tried_at, ""
        _prune(record, shelf, wanted.keep)
        _write(folder, record)
    except Exception as error:
        is_foreseen = isinstance(error, InputError | OSError)
        _log.error("The scheduled backup failed: %s", error, exc_info=not is_foreseen)
        record.failure = str(error)
        record.tried_at = _failed_at[folder] = time.time()
        with suppress(OSError, InputError):
            _write(folder, record)


def _is_within(moment: float, seconds: float) -> bool:
    """A moment in the future is not, so that a clock that was once wrong does not stop backups."""
    return 0 <= time.time() - moment < seconds


def _prune(record: Record, shelf: Path, most: int) -> None:
    record.made = [name for name in record.made if (shelf / name).is_file()]
    while len(record.made) > most:
        (shelf / record.made[0]).unlink()
        del record.made[0]


def _write(folder: Path, record: Record) -> None:
    with places.unfinished(folder, 0) as made:
        made.write_bytes(msgspec.json.encode(record))
        places.settle(made, folder / _RECORD)


def _number(name: str, default: float, least: float) -> float:
    given = os.environ.get(name) or default
    with suppress(ValueError):
        if least <= float(given) < 10**6:
            return float(given)
    raise InputError(f"{name} is {given}, but must be a number, {least} or more")

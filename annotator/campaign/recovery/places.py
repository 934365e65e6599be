"""Where backups are, and how a file is put there whole."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from annotator.discourse.errors import InputError, naming
from annotator.discourse.wording import numbered
from annotator.store.files import beside

ROOM_FOR_SAVES = 100 * 10**6

_UNFINISHED = ".webdp-unfinished-"
_ABANDONED_SECONDS = 60 * 60


def backups_of(folder: Path) -> Path:
    return Path(os.environ.get("WEBDP_BACKUP_DIR") or folder / "backups")


def dated(folder: Path, word: str) -> Path:
    """A name that is free."""
    paths = (folder / f"{name}.sqlite" for name in numbered(f"{word}-{datetime.now():%Y%m%d-%H%M%S}"))
    return next(path for path in paths if not path.exists())


def megabytes(size: float) -> str:
    return f"{size / 10**6:,.{1 if size < 10**7 else 0}f} MB"


def make_folder(folder: Path) -> None:
    with naming(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)


@contextmanager
def unfinished(folder: Path, size: int) -> Iterator[Path]:
    """An empty file that only its owner can read, on a disk with room. It is removed unless it is settled."""
    path = folder / f"{_UNFINISHED}{secrets.token_hex(6)}"
    with naming(folder):
        _clear_abandoned(folder)
        if (free := shutil.disk_usage(folder).free) < size:
            raise InputError(
                f"the disk is too full: {megabytes(size)} must be free, and {megabytes(free)} is"
            )
        path.touch(0o600, exist_ok=False)
    try:
        yield path
    finally:
        for ending in ("", "-journal", "-wal", "-shm"):
            beside(path, ending).unlink(missing_ok=True)


def _clear_abandoned(folder: Path) -> None:
    """What a process left that was killed in the middle of a copy."""
    for path in folder.glob(f"{_UNFINISHED}*"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
                path.unlink()


def settle(made: Path, path: Path) -> None:
    """After a power cut, `path` is either as it was, or the whole of `made`."""
    with made.open("rb+") as file:
        os.fsync(file.fileno())
    made.replace(path)
    if os.name == "posix":
        handle = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)

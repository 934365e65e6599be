"""Copies of the whole database. Whatever that is, a backup is one SQLite file."""

import filecmp
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from annotator.campaign.outages import blaming
from annotator.campaign.recovery import places, schedule
from annotator.campaign.workspace import DATABASE_FILE, Workspace, database_of, refuse_if_moved
from annotator.discourse.errors import InputError, naming
from annotator.store import dumps, files


def make(folder: Path, wanted: Path) -> Path:
    """Back up the data folder's database, without migrating it. In a folder, the file gets a dated name."""
    refuse_if_moved(folder)
    path = places.dated(wanted, "webdp") if wanted.is_dir() else wanted
    with naming(path):
        _refuse_to_overwrite(path.resolve(), (folder / DATABASE_FILE).resolve())
    with _copy(folder, path.resolve().parent) as made, naming(path):
        places.settle(made, path.resolve())
    return path


def before_migration(workspace: Workspace, version: str) -> None:
    """Keep the data as the earlier version left it."""
    word = f"before-upgrade-{version}"
    try:
        # An upgrade that fails at every start must not leave a copy each time.
        earlier = max(places.backups_of(workspace.folder).glob(f"{word}-*.sqlite"), default=None)
        _keep_if_new(workspace.folder, word, earlier)
    except InputError as error:
        raise InputError(
            f"it was not upgraded, as it could not be backed up first ({error}). "
            "Mend that, or set WEBDP_BACKUP_DIR to a folder on another disk, and start again"
        ) from error


def make_if_due(workspace: Workspace) -> None:
    """The worker calls this every few seconds. A failure is logged and recorded, and is not raised."""
    schedule.keep(workspace, lambda latest: _keep_if_new(workspace.folder, "scheduled", latest))


def _keep_if_new(folder: Path, word: str, earlier: Path | None) -> Path | None:
    """Back up into the folder of backups, unless `earlier` holds the same."""
    shelf = places.backups_of(folder)
    with _copy(folder, shelf) as made, naming(shelf):
        if earlier and filecmp.cmp(made, earlier, shallow=False):
            return None
        places.settle(made, path := places.dated(shelf, word))
    return path


@contextmanager
def _copy(folder: Path, into: Path) -> Iterator[Path]:
    """A checked copy, under a passing name."""
    place = database_of(folder)
    with blaming(place):
        size = _size_of(place)
    places.make_folder(into)
    if folder.exists() and folder.stat().st_dev == into.stat().st_dev:
        size += places.ROOM_FOR_SAVES
    with places.unfinished(into, size) as made:
        with naming(f"No backup was made in {into}"), blaming(place):
            if isinstance(place, Path):
                with files.connect(place) as live:
                    files.copy(live, made)
            else:
                with dumps.transaction(place) as connection:
                    dumps.copy(connection, made)
            with files.connect(made, "ro") as copy:
                files.version_of(copy)
                files.check(copy)
        yield made


def _size_of(place: Path | str) -> int:
    if isinstance(place, str):
        with dumps.transaction(place) as connection:
            return dumps.size_of(connection)
    if not place.exists():
        raise InputError("there is no data here yet")
    with files.connect(place) as live:
        return files.size_of(live)


def _refuse_to_overwrite(path: Path, live: Path) -> None:
    is_live = path.exists() and live.exists() and path.samefile(live)
    if is_live or path in (files.beside(live, ending) for ending in ("", "-wal", "-shm", "-journal")):
        raise InputError("that is the database itself; choose another name")
    if files.log_of(path).exists():
        raise InputError("a database's -wal file is beside it; choose another name")
    if path.exists() and not (path.is_file() and (path.stat().st_size == 0 or files.is_backup(path))):
        raise InputError("it exists and is not a backup, so it was left alone; choose another name")

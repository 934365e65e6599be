"""What `webdp doctor` finds of the database, its backups and the queue. It changes none of them."""

import os
import shutil
import time
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, NamedTuple

from sqlalchemy import func, select

from annotator.campaign.background import carrier
from annotator.campaign.outages import blaming
from annotator.campaign.recovery import places, schedule
from annotator.campaign.workspace import Workspace, database_of, refuse_if_moved
from annotator.discourse.errors import InputError
from annotator.discourse.wording import counted
from annotator.store import dumps, files, versions
from annotator.store.engines import name_of, version_in
from annotator.store.models import Job, now

_TAKEN_WITHIN = timedelta(seconds=15)


class Finding(NamedTuple):
    subject: str
    state: Literal["ok", "warning", "fault"]
    """Only a fault stops work, or puts the data at risk."""
    text: str
    remedy: str = ""


def examine(folder: Path) -> Iterator[Finding]:
    database, version = _database(folder)
    yield database
    yield _folder(folder)
    yield _disk(folder)
    yield _backups(folder)
    if versions.is_current(version):
        yield _queue(folder)
    else:
        yield Finding(
            "Queue", "ok" if database.state == "ok" else "warning", "not checked until the database is ready"
        )


def _database(folder: Path) -> tuple[Finding, str | None]:
    place = database_of(folder)
    remedy = "Check WEBDP_DATABASE_URL, and that PostgreSQL is running."
    try:
        if isinstance(place, Path):
            remedy = ""
            refuse_if_moved(folder)
            remedy = f"Stop the server, and `webdp restore` the latest backup in {places.backups_of(folder)}."
            if not os.access(_nearest(place), os.R_OK | os.W_OK):
                remedy = "Run webdp as the user who owns it, or choose another folder with --data."
                raise InputError(f"{_nearest(place)}: this user cannot read and write it")
        with blaming(place):
            version = _version_of(place)
            remedy = "Or restore a backup that this version made."
            is_current = versions.is_current(version)
    except InputError as error:
        return Finding("Database", "fault", str(error), remedy), None
    name = name_of(place)
    if version is None:
        return Finding("Database", "ok", f"{name} has no data yet; `webdp serve` makes it"), None
    state = "is up to date" if is_current else "is backed up and upgraded at the next start"
    return Finding(
        "Database", "ok", f"{name} {'is whole' if isinstance(place, Path) else 'answers'}, and {state}"
    ), version


def _version_of(place: Path | str) -> str | None:
    if isinstance(place, str):
        with dumps.transaction(place) as connection:
            return version_in(connection)
    if not place.exists() or not place.stat().st_size:
        return None
    with files.connect(place) as live:
        files.check(live)
        return files.version_of(live)


def _folder(folder: Path) -> Finding:
    if not os.path.lexists(folder):
        return Finding("Folder", "ok", f"{folder} is made at the first start")
    if not folder.is_dir() or not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
        remedy = "Run webdp as the user who owns it, or choose another with --data."
        return Finding("Folder", "fault", f"{folder} is not a folder that this user can write in", remedy)
    held = [*folder.glob("*.sqlite*"), *folder.glob("backups/*.sqlite")]
    if os.name == "posix" and (exposed := [path for path in held if path.stat().st_mode & 0o077]):
        is_shut = not folder.stat().st_mode & 0o011
        text = f"{exposed[0]} is not for its owner alone"
        return Finding("Folder", "warning" if is_shut else "fault", text, f"Run `chmod -R go= {folder}`.")
    return Finding("Folder", "ok", f"only their owner can read the data files in {folder}")


def _disk(folder: Path) -> Finding:
    free = shutil.disk_usage(_nearest(folder)).free
    text = f"{places.megabytes(free)} free"
    if free < 10 * places.ROOM_FOR_SAVES:
        state: Literal["warning", "fault"] = "fault" if free < places.ROOM_FOR_SAVES else "warning"
        return Finding(
            "Disk", state, f"only {text}", "Free some space, or set WEBDP_BACKUP_DIR to another disk."
        )
    return Finding("Disk", "ok", text)


def _backups(folder: Path) -> Finding:
    try:
        hours = schedule.settings().hours
    except InputError as error:
        return Finding("Backups", "fault", str(error), "Correct it, or unset it.")
    record, shelf = schedule.record_of(folder), places.backups_of(folder)
    if not hours:
        remedy = "Unset WEBDP_BACKUP_HOURS, unless something else makes them."
        return Finding("Backups", "warning", "none are scheduled", remedy)
    if record.failure:
        remedy = (
            "Mend that, or set WEBDP_BACKUP_DIR to another disk. The worker tries again every 15 minutes."
        )
        return Finding("Backups", "fault", f"the last one failed: {record.failure}", remedy)
    if (latest := record.latest(shelf)) is None:
        return Finding("Backups", "ok", f"none yet; once there are pages, the worker makes them in {shelf}")
    text = f"{latest} holds the data as of {datetime.fromtimestamp(record.good_at):%F %H:%M}"
    if time.time() - record.good_at > max(2 * hours, 1) * 3600:
        return Finding("Backups", "warning", text, "Start `webdp serve`, or run `webdp backup FILE`.")
    return Finding("Backups", "ok", text)


def _queue(folder: Path) -> Finding:
    is_local = isinstance(database_of(folder), Path)
    with TemporaryDirectory() as spare, Workspace(folder if is_local else Path(spare)) as workspace:
        try:
            kind = carrier.check(workspace)
        except InputError as error:
            return Finding("Queue", "fault", str(error))
        with workspace.read() as session:
            count = select(func.count()).where(Job.state.in_(("queued", "running")))
            is_served = session.scalar(count.where(Job.state == "running", Job.leased_until >= now()))
            waiting = session.scalar(count.where(Job.created_at < now() - _TAKEN_WITHIN))
    if waiting and not is_served:
        text = f"no worker is taking the {counted(waiting, 'job')} in {kind}"
        return Finding("Queue", "warning", text, "Start `webdp serve` or `webdp worker` on this data.")
    return Finding("Queue", "ok", kind)


def _nearest(path: Path) -> Path:
    """It, or else the closest folder above it that exists."""
    return next(filter(os.path.lexists, (path, *path.absolute().parents)))

"""Whether the database, the queue and the disk serve. Anyone may ask, so the reasons go only to the log."""

import logging
import shutil
from typing import Literal

from msgspec import Struct
from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError

from annotator.campaign import outages
from annotator.campaign.background import carrier
from annotator.campaign.recovery import places
from annotator.campaign.workspace import Workspace, database_url
from annotator.discourse.errors import InputError
from annotator.store.models import Setting

State = Literal["ok", "down"]
Room = Literal["ok", "low", "full"]
_FULL_BYTES = 10**6
_log = logging.getLogger(__name__)


class Health(Struct):
    status: State | Literal["degraded"]
    """While it is degraded, people can still label."""
    database: State
    queue: State
    disk: Room


def check(workspace: Workspace) -> Health:
    database, queue, disk = _database(workspace), _queue(workspace), _disk(workspace)
    if database == "down" or (disk == "full" and not database_url()):
        return Health("down", database, queue, disk)
    return Health("ok" if queue == disk == "ok" else "degraded", database, queue, disk)


def _database(workspace: Workspace) -> State:
    try:
        with workspace.read() as session:
            session.scalar(select(Setting.name).limit(1))
    except SQLAlchemyError as error:
        _log.error("The database does not answer: %s", outages.explain(error))
        return "down"
    return "ok"


def _queue(workspace: Workspace) -> State:
    try:
        carrier.check(workspace)
    except (InputError, SQLAlchemyError) as error:
        _log.error("The queue is down: %s", outages.explain(error))
        return "down"
    return "ok"


def _disk(workspace: Workspace) -> Room:
    try:
        free = shutil.disk_usage(workspace.folder).free
    except OSError as error:
        _log.error("The data folder cannot be reached: %s", error)
        return "full"
    if free >= places.ROOM_FOR_SAVES:
        return "ok"
    _log.error("Only %s is free on the disk of %s", places.megabytes(free), workspace.folder)
    return "low" if free >= _FULL_BYTES else "full"

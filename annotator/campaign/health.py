"""Whether the database and the queue answer. Anyone may ask, so the reasons go only to the log."""

import logging
from typing import Literal

from msgspec import Struct
from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError

from annotator.campaign.background import carrier
from annotator.campaign.workspace import Workspace
from annotator.discourse.errors import InputError
from annotator.store.models import Setting

State = Literal["ok", "down"]
_log = logging.getLogger(__name__)


class Health(Struct):
    status: State | Literal["degraded"]
    """Without its queue the server is degraded: people can label, but jobs wait."""
    database: State
    queue: State


def check(workspace: Workspace) -> Health:
    database, queue = _database(workspace), _queue(workspace)
    return Health("degraded" if (database, queue) == ("ok", "down") else database, database, queue)


def _database(workspace: Workspace) -> State:
    try:
        with workspace.read() as session:
            session.scalar(select(Setting.name).limit(1))
    except SQLAlchemyError as error:
        _log.error("The database does not answer: %s", getattr(error, "orig", error))
        return "down"
    return "ok"


def _queue(workspace: Workspace) -> State:
    try:
        carrier.check(workspace)
    except (InputError, SQLAlchemyError) as error:
        _log.error("The queue cannot be used: %s", error)
        return "down"
    return "ok"

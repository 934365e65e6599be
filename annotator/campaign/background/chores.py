"""What a worker does unasked, every few seconds."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy.exc import OperationalError

from annotator.campaign import outages
from annotator.campaign.background import schedule
from annotator.campaign.recovery import backups
from annotator.campaign.workspace import Workspace
from annotator.store.engines import chores_turn

_SECONDS = 5
_log = logging.getLogger(__name__)


class Troubles:
    """It lets a worker go on after a failure, and logs each once for as long as it lasts."""

    def __init__(self) -> None:
        self._lasting: dict[str, type[Exception]] = {}

    @contextmanager
    def surviving(self, what: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if self._lasting.get(what) is not type(error):
                cause, is_bug = outages.explain(error), not isinstance(error, OperationalError)
                _log.error("%s failed, and will be tried again: %s", what, cause, exc_info=is_bug)
            self._lasting[what] = type(error)
        else:
            if self._lasting.pop(what, None):
                _log.info("%s works again", what)


def keep_doing(workspace: Workspace, stop: threading.Event) -> None:
    from annotator.campaign.measuring import indexing

    chores: dict[str, Callable[[], object]] = {
        "Scheduling training": lambda: _request_due(workspace),
        "Indexing submissions": lambda: indexing.catch_up(workspace),
        "Indexing pages": lambda: indexing.catch_up_pages(workspace, seconds=1),
    }
    troubles = Troubles()
    while not stop.is_set():
        with troubles.surviving("Scheduled work"), chores_turn(workspace.engine) as is_ours:
            for what, chore in chores.items() if is_ours else ():
                with troubles.surviving(what):
                    chore()
        # Each data folder has a schedule of its own.
        with troubles.surviving("The scheduled backup"):
            backups.make_if_due(workspace)
        stop.wait(_SECONDS)


def _request_due(workspace: Workspace) -> None:
    with workspace.read() as session:
        due = schedule.due(session)
    for project_id, kind in due:
        with workspace.write() as session:
            schedule.request(session, project_id, kind)

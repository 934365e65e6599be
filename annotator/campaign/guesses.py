"""Counts tries of passwords in the database, so that the limit holds across processes and restarts."""

import hashlib
from datetime import timedelta

from sqlalchemy import delete, func, select

from annotator.campaign.workspace import Workspace
from annotator.store.models import now
from annotator.store.models.accounts import Guess

MOST = 10
WINDOW = timedelta(minutes=5)


def reserve(workspace: Workspace, target: str) -> int | None:
    """Count a try before it is checked, so that parallel ones gain nothing. None if too many were wrong."""
    digest = hashlib.sha256(target.encode()).hexdigest()
    with workspace.write() as session:
        session.execute(delete(Guess).where(Guess.made_at < now() - WINDOW))
        if session.scalars(select(func.count()).where(Guess.target == digest)).one() >= MOST:
            return None
        session.add(guess := Guess(target=digest, made_at=now()))
    return guess.id


def forgive(workspace: Workspace, guess_id: int) -> None:
    """The password was right."""
    with workspace.write() as session:
        session.execute(delete(Guess).filter_by(id=guess_id))

"""API tokens. One acts as its user, until it is revoked or their password changes."""

import hashlib
import secrets
from contextlib import suppress
from datetime import timedelta

from sqlalchemy import delete, select, update
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from annotator.campaign import names
from annotator.campaign.workspace import Workspace
from annotator.discourse.errors import InputError
from annotator.store.models import Token, User, now

MOST = 50
_NOTED_EVERY = timedelta(minutes=10)


def listing(session: Session, user: User) -> list[Token]:
    live = select(Token).filter_by(user_id=user.id, sign_in_key=user.sign_in_key)
    return list(session.scalars(live.order_by(Token.created_at)))


def create(session: Session, user: User, name: str) -> str:
    """Returns the secret, of which only a hash is kept."""
    name = names.tidy(name)
    if _named(session, user, name):
        raise InputError("There is already a token called “{name}”.", name=name)
    if len(listing(session, user)) >= MOST:
        raise InputError("A person has at most {n} tokens. Revoke one first.", n=MOST)
    present_key = select(User.sign_in_key).filter_by(id=user.id).scalar_subquery()
    session.execute(delete(Token).where(Token.user_id == user.id, Token.sign_in_key != present_key))
    secret = f"webdp_{secrets.token_urlsafe(32)}"
    session.add(Token(token_hash=_digest(secret), user_id=user.id, name=name, sign_in_key=user.sign_in_key))
    return secret


def revoke(session: Session, user: User, name: str) -> None:
    if not (token := _named(session, user, name)):
        raise InputError("There is no token called “{name}”.", name=name)
    session.delete(token)


def bearer(workspace: Workspace, session: Session, secret: str) -> User | None:
    """Whose token it is. Its use is noted only now and then, as a write makes saves wait."""
    token = session.get(Token, _digest(secret))
    if token is None or token.sign_in_key != token.user.sign_in_key:
        return None
    if token.used_at is None or now() - token.used_at > _NOTED_EVERY:
        # With a full disk, a script can still export.
        with suppress(DBAPIError), workspace.write() as writer:
            writer.execute(update(Token).filter_by(token_hash=token.token_hash).values(used_at=now()))
    return token.user


def _named(session: Session, user: User, name: str) -> Token | None:
    return next((token for token in listing(session, user) if names.key(token.name) == names.key(name)), None)


def _digest(secret: str) -> str:
    """A secret is random, so a quick hash is enough."""
    return hashlib.sha256(secret.encode()).hexdigest()

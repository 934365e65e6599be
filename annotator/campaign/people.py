"""Accounts, their passwords, and the links that set them."""

import hashlib
import secrets
from datetime import timedelta
from functools import cache

from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session
from werkzeug.security import check_password_hash, generate_password_hash

from annotator.campaign import names
from annotator.discourse.errors import InputError
from annotator.store.models import Link, Membership, User, now
from annotator.store.models.accounts import SignOut

SHORTEST_PASSWORD, LONGEST_PASSWORD = 8, 1000
LINK_DAYS = 7
_BY_KEY = select(User).filter_by(sign_in_key=bindparam("key"))
_SIGNED_OUT = select(SignOut.visit).filter_by(visit=bindparam("visit"))


def find(session: Session, name: str) -> User | None:
    if "\0" in name:
        return None
    return session.scalar(select(User).where(User.name_key == names.key(name)))


def named(session: Session, name: str) -> User:
    if user := find(session, name):
        return user
    raise InputError("Nobody is called “{name}”.", name=name)


def find_or_make(session: Session, name: str) -> User:
    """A new user has no password, and cannot sign in until a link sets one."""
    if user := find(session, name):
        return user
    user = User(name=names.tidy(name), name_key=names.key(name), sign_in_key=secrets.token_hex(16))
    session.add(user)
    session.flush()
    return user


def everyone(session: Session) -> list[User]:
    return list(session.scalars(select(User).order_by(User.name_key)))


def by_sign_in_key(session: Session, key: str) -> User | None:
    return session.scalar(_BY_KEY, {"key": key})


def sign_out(session: Session, visit: str) -> None:
    """End one browser's session for good."""
    session.merge(SignOut(visit=visit))


def has_signed_out(session: Session, visit: str) -> bool:
    return session.scalar(_SIGNED_OUT, {"visit": visit}) is not None


def authenticate(session: Session, name: str, password: str) -> User | None:
    """It takes as long for an unknown name, so that timing does not tell who has an account."""
    user = find(session, name)
    matches = check_password_hash((user and user.password_hash) or _nobodys_hash(), password)
    return user if matches else None


def hash_password(password: str) -> str:
    """This is slow on purpose: call it outside a write transaction."""
    if len(password) < SHORTEST_PASSWORD:
        raise InputError("A password has at least {n} characters.", n=SHORTEST_PASSWORD)
    if len(password) > LONGEST_PASSWORD:
        raise InputError("A password has at most {n} characters.", n=LONGEST_PASSWORD)
    return generate_password_hash(password)


def set_password(session: Session, user_id: int, password_hash: str) -> User:
    """It also signs the user out everywhere, and ends their links."""
    user = session.get_one(User, user_id)
    user.password_hash, user.sign_in_key = password_hash, secrets.token_hex(16)
    session.execute(delete(Link).where(Link.user_id == user.id))
    return user


def has_owner(session: Session) -> bool:
    return session.scalar(select(User.id).where(User.is_owner)) is not None


def new_link(session: Session, user: User | None, *, signs_in: bool = False) -> str:
    """The token of a link that replaces the user's earlier ones. With no user, it makes the first owner."""
    token, user_id = secrets.token_urlsafe(24), user and user.id
    session.execute(delete(Link).where(Link.user_id == user_id))
    expiry = now() + timedelta(days=LINK_DAYS)
    session.add(Link(token_hash=_digest(token), user_id=user_id, signs_in=signs_in, expires_at=expiry))
    return token


def follow(session: Session, token: str) -> Link:
    link = session.get(Link, _digest(token))
    if link is None or link.expires_at < now() or not _has_purpose(session, link):
        raise InputError("This link has been used, or has expired. Sign in, or ask your lead for a new one.")
    return link


def make_owner(session: Session, name: str, password_hash: str) -> User:
    """The first owner. They may take a name under which work was imported."""
    if has_owner(session):
        raise InputError("This installation already has an owner. Sign in, or ask them for an invitation.")
    user = find_or_make(session, name)
    if user.password_hash or session.scalar(select(Link).where(Link.user_id == user.id, Link.signs_in)):
        raise InputError("The name “{name}” is taken.", name=user.name)
    user.is_owner = True
    return set_password(session, user.id, password_hash)


def is_invited(session: Session, user: User) -> bool:
    """Someone who has been removed from all their projects is not, and their link does not work."""
    membership = select(Membership.project_id).filter_by(user_id=user.id).limit(1)
    return user.is_owner or session.scalar(membership) is not None


def _has_purpose(session: Session, link: Link) -> bool:
    return (link.signs_in or is_invited(session, link.user)) if link.user else not has_owner(session)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


@cache
def _nobodys_hash() -> str:
    return generate_password_hash(secrets.token_hex())

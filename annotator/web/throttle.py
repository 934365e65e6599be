"""Slows down the guessing of passwords, without letting guesses lock people out or hold up saves.

Tries are counted by account, since behind a proxy all come from one address. Browsers in which a person has
used their present password have a count of their own, which a stranger cannot use up.
"""

import hmac
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from threading import BoundedSemaphore, Lock

from flask import Response, abort, after_this_request, current_app, request

from annotator.campaign import User, guesses, names, outages, people
from annotator.web.context import reader, workspace
from annotator.web.language import t

_KNOWN_FOR = timedelta(days=365)
# Hashing takes one core at most, and those who wait for it hold only a few of the server's threads.
_hashing = Lock()
_known_places, _other_places = BoundedSemaphore(3), BoundedSemaphore(6)


def authenticate(name: str, password: str, *, is_signed_in: bool = False) -> User | None:
    """Whose password it is, if it is right. Aborts with 429 if it may not be tried now."""
    is_known = is_signed_in or _is_known(people.find(reader(), name))
    places = _known_places if is_known else _other_places
    if not places.acquire(blocking=False):
        abort(429, t("Many people are signing in. Try again in a moment."))
    try:
        with _hashing:
            forgive = _count(f"{is_known} {names.key(name)}")
            if forgive is None:
                abort(429, t("Too many wrong passwords. Try again in five minutes."))
            if user := people.authenticate(reader(), name, password):
                with _unless_full():
                    forgive()
            return user
    finally:
        places.release()


def remember_browser(user: User) -> None:
    @after_this_request
    def mark(response: Response) -> Response:
        response.set_cookie(
            _cookie_name(),
            _mark_of(user),
            max_age=_KNOWN_FOR,
            secure=current_app.config["SESSION_COOKIE_SECURE"],
            path=request.script_root or "/",
            httponly=True,
            samesite="Lax",
        )
        return response


def _count(target: str) -> Callable[[], None] | None:
    """Count a try, and return what takes it back. None if too many were wrong.

    While the disk is full, each process counts in memory, so that people can still sign in and read.
    """
    tries: list[tuple[float, int]] = current_app.extensions.setdefault("tries", [])
    this = (time.monotonic(), hash(target))
    tries[:] = [each for each in tries if this[0] - each[0] < guesses.WINDOW.total_seconds()]
    with _unless_full():
        guess = guesses.reserve(workspace(), target)
        return None if guess is None else lambda: guesses.forgive(workspace(), guess)
    if sum(whose == this[1] for _, whose in tries) >= guesses.MOST:
        return None
    tries.append(this)
    return lambda: tries.remove(this)


@contextmanager
def _unless_full() -> Iterator[None]:
    try:
        yield
    except outages.ERRORS as error:
        if outages.behind(error) not in ("full", "unwritable"):
            raise


def _is_known(user: User | None) -> bool:
    shown = request.cookies.get(_cookie_name(), "")
    return user is not None and hmac.compare_digest(shown.encode(), _mark_of(user).encode())


def _cookie_name() -> str:
    return f"{current_app.config['SESSION_COOKIE_NAME']}-known"


def _mark_of(user: User) -> str:
    secret = current_app.config["SECRET_KEY"].encode()
    return hmac.digest(secret, f"known browser {user.sign_in_key}".encode(), "sha256").hex()

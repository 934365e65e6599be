"""The one error that every door shows to people as it is."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """What a person gave or asked for cannot be used. The message is one line that names the cause."""


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Put the name of a file, line or URL in front of any failure to use it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    except OSError as error:
        raise InputError(f"{source}: {(error.strerror or str(error)).lower()}") from error

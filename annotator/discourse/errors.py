"""The one error that every door shows to people as it is."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """What a person gave or asked for cannot be used. The message is one line that names the cause.

    Give what varies as values for the message's `{fields}`, so that the browser can translate it.
    """

    def __init__(self, message: str, /, **values: object) -> None:
        super().__init__(message.format(**values) if values else message)
        self.wording, self.values = message, values


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Put the name of a file, line or URL in front of any failure to use it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    except OSError as error:
        raise InputError(f"{source}: {(error.strerror or str(error)).lower()}") from error

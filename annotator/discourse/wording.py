"""Phrases and names that several parts share."""

from collections.abc import Iterator, Sequence
from itertools import count


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def listed(names: Sequence[str], most: int = 20) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def numbered(name: str) -> Iterator[str]:
    """A name, and then those to try if it is taken."""
    yield name
    yield from (f"{name}-{number}" for number in count(2))

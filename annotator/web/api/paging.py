"""How every list is paged. A cursor is a place in the list, or in a stretch of it that has a key."""

from collections.abc import Sequence
from typing import Annotated, Generic, TypeVar

from msgspec import Meta, Struct

_T = TypeVar("_T")


class Paging(Struct, frozen=True):
    cursor: Annotated[str, Meta(pattern=r"^[0-9]{1,9}(-([0-9a-f]{2})+)?$", max_length=2000)] = "0"
    """The `next` of the answer before."""
    limit: Annotated[int, Meta(ge=1, le=500)] = 100
    """The most items in one answer."""

    @property
    def start(self) -> int:
        return int(self.cursor.partition("-")[0])

    @property
    def key(self) -> str:
        return bytes.fromhex(self.cursor.partition("-")[2]).decode(errors="replace").replace("\0", "")

    def cut(self, items: Sequence[_T]) -> list[_T]:
        return list(items[self.start : self.start + self.limit])


class Paged(Struct, Generic[_T]):
    """Part of a list."""

    items: list[_T]
    next: str | None
    """The cursor of the next part. Only null means that the list has ended."""
    total: int | None
    """In all parts. Null where counting would mean reading everything."""


def part(paging: Paging, items: list[_T], total: int) -> Paged[_T]:
    """For items that are cut already."""
    end = paging.start + paging.limit
    return Paged(items, str(end) if end < total else None, total)


def paged(paging: Paging, everything: Sequence[_T]) -> Paged[_T]:
    return part(paging, paging.cut(everything), len(everything))


def stretched(paging: Paging, stretch: Sequence[_T], next_key: str | None) -> Paged[_T]:
    """For a service that gives the stretch that follows `paging.key`."""
    end = paging.start + paging.limit
    start, key = (end, paging.key) if end < len(stretch) else (0, next_key)
    cursor = None if key is None else f"{start}-{key.encode().hex()}".removesuffix("-")
    return Paged(paging.cut(stretch), cursor, None)

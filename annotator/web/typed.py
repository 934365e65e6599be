"""Numbers that people type into forms."""

from collections.abc import Callable
from typing import TypeVar

from flask import request

from annotator.discourse.errors import InputError

Number = TypeVar("Number", int, float)
_QUOTED = 30


def number(field: str, kind: Callable[[str], Number], default: Number) -> Number:
    """The default stands for an empty field, never for a mistyped one."""
    given = optional_number(field, kind)
    return default if given is None else given


def optional_number(field: str, kind: Callable[[str], Number]) -> Number | None:
    return _parsed(text, kind) if (text := request.values.get(field, "").strip()) else None


def ids(field: str) -> list[int]:
    return [_parsed(text, int) for text in request.values.getlist(field)]


def _parsed(text: str, kind: Callable[[str], Number]) -> Number:
    try:
        return kind(text)
    except ValueError:
        if kind is int:
            raise InputError("“{text}” is not a whole number.", text=text[:_QUOTED]) from None
        raise InputError("“{text}” is not a number.", text=text[:_QUOTED]) from None

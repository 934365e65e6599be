"""Translates what the layers below have said. They know no language, and a job's message is stored."""

import re
from functools import cache

from annotator.web.language import translated

WITH_VALUES = (
    "Training needs a page to learn from and {n} to be judged on; there are {training} and {held_out}. "
    "dev/ and every fourth page are only judged on. "
    "Test pages, and those with a draft or a difference, do not count.",
    "Parser {n} was not clearly better than the one in use: {las} LAS against {rival}.",
    "Parser {n} did better, and was put to use: {las} LAS against {rival}.",
    "{source}: added as “{name}”, with {n} blocks",
    "{source}: skipped, as the page “{name}” has the same URL",
    "{source}: skipped, as the page “{name}” has the same content",
    "Block {n}",
)
"""Messages that are put together below, as they read. Those of fixed text are found by `extraction`."""

_LONGEST = 2000


def retold(message: str) -> str:
    """A message in the request's language, or as it is if it has no known shape."""
    for shape in WITH_VALUES if len(message) <= _LONGEST else ():
        if found := _pattern(shape).fullmatch(message):
            return translated(shape).format(**found.groupdict())
    return translated(message)


@cache
def _pattern(shape: str) -> re.Pattern[str]:
    def group(name: re.Match[str]) -> str:
        return f"(?P<{name[1]}>{'[0-9,]+' if name[1] == 'n' else '.+?'})"

    return re.compile(re.sub(r"\\\{(\w+)\\\}", group, re.escape(shape)))

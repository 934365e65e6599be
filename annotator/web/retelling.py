"""Translates what the layers below have said. They know no language, and a job's message is stored."""

import re
from functools import cache

from annotator.web.language import translated

WITH_VALUES = (
    "Training needs a page to learn from and {n} to be judged on; there are {training} and {held_out}. "
    "dev/ and every fourth page are only judged on. "
    "Test pages, and those with a draft or a difference, do not count.",
    "Parser {n} was not clearly better than the one in use: {las} LAS against {rival}.",
    "Parser {n} did better, but the uploaded one stays in use: {las} LAS against {rival}.",
    "Parser {n} did better, and was put to use: {las} LAS against {rival}.",
    "{source}: added as “{name}”, with {n} blocks",
    "{source}: skipped, as the page “{name}” has the same URL",
    "{source}: skipped, as the page “{name}” has the same content",
    "Block {n}",
    "{source}: imported {documents} as {name}; {n} unchanged",
    "{source}: imported {documents} as {name}",
    "{n} document",
    "{n} documents",
    "Not imported, being outside train, dev and test: {names}.",
    "{source}: there is no .tsv or .txt file in it, nor in a train, dev or test folder",
    "{source}: there is no document in it",
    "{source}: that person has edited this page here; import it under another name",
    "{source}: the project's page “{name}” has other text; rename the file",
    "{source}: imported without its page ({detail})",
    "{source}: its {count} blocks replace the {n} that were imported before",
    "{source}: line {n}: {cause}",
    "{source}: Block {n}: {cause}.",
    "{source}: the file is empty",
    "{source}: no header line names the column {column}",
    "{source}: the header has no {column} column",
    "it has a byte that is not UTF-8, as the rest of the file is",
    "it has {count} cells, but the header has {n}",
    "the column “{column}” is there twice",
    "Node_ID {n} is used twice",
    "Content is empty",
    "a Combine row needs a Previous row to continue",
    "{column} is “{cell}”, which is not a whole number",
    "{column} is “{cell}”, which is not one of {names}",
    "{column} is {n}, but no row has that Node_ID",
    "this is not a document ({detail})",
    "it is a draft, which nobody submitted",
)
"""Messages that are put together below, as they read. Those of fixed text are found by `extraction`."""

_LONGEST = 2000
_TOLD_IN_TURN = ("cause", "documents")
"""Fields that are messages themselves."""


def retold(message: str) -> str:
    """A message in the request's language, or as it is if it has no known shape."""
    if "\n" in message:
        return "\n".join(map(retold, message.split("\n")))
    for shape in WITH_VALUES if len(message) <= _LONGEST else ():
        if found := _pattern(shape).fullmatch(message):
            values = found.groupdict()
            values |= {name: retold(values[name]) for name in _TOLD_IN_TURN if name in values}
            return translated(shape).format(**values)
    return translated(message)


@cache
def _pattern(shape: str) -> re.Pattern[str]:
    def group(name: re.Match[str]) -> str:
        return f"(?P<{name[1]}>{'[0-9,]+' if name[1] == 'n' else '.+?'})"

    return re.compile(re.sub(r"\\\{(\w+)\\\}", group, re.escape(shape)))

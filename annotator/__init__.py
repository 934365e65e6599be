"""Annotate and parse the discourse structure of web pages. docs/python.md describes what is exported here."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from annotator.pipeline.api import Edge, InputError, Node, Tree, parse, parse_all

__all__ = ["Edge", "InputError", "Node", "Tree", "parse", "parse_all"]


def __getattr__(name: str) -> object:
    """The API is imported at its first use, so that the command starts at once."""
    if name not in __all__:
        raise AttributeError(name)
    from annotator.pipeline import api

    return getattr(api, name)

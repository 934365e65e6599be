"""The parser: blocks in, a tree out. docs/parser.md says how it works."""

from annotator.parsing.tree.parser import Alternatives, Parser
from annotator.parsing.tree.training import Example, adapt, train

__all__ = ["Alternatives", "Example", "Parser", "adapt", "train"]

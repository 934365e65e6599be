"""A labelled page as training reads it."""

from collections.abc import Sequence

from annotator.discourse.blocks import Block
from annotator.discourse.layout import Layout
from annotator.parsing.tree.decisions import Decisions, decisions_of
from annotator.parsing.tree.lattice import moves_from, stacks_along
from annotator.parsing.tree.moves import Move
from annotator.parsing.tree.page import Page


class Gold:
    def __init__(self, blocks: Sequence[Block], layout: Layout | None) -> None:
        """`blocks` are the kept blocks of a complete tree."""
        self.page = Page(blocks, layout)
        self.tree = decisions_of(blocks, suggestions_too=True)
        positions = range(1, len(blocks) + 1)
        self.parents = [0, *(self.tree.parents[at] for at in positions)]
        self.moves: list[Move] = [(at, self.parents[at], self.tree.siblings[at]) for at in positions]
        self.choices = [
            moves_from(stack, block)
            for block, stack in stacks_along(self.parents)
            if self.parents[block] in stack
        ]
        """The moves that were open to each block whose edge crosses no other."""
        self.offered = [move for group in self.choices for move in group]

    def is_chosen(self, move: Move) -> bool:
        return self.parents[move[0]] == move[1]

    def reviewed_until(self, end: int) -> Decisions:
        """The decisions of an annotator who has come as far as the block at `end`."""
        tree = self.tree
        return Decisions(
            tree.size,
            {at: parent for at, parent in tree.parents.items() if at < end},
            {at: sibling for at, sibling in tree.siblings.items() if at < end},
            {at: name for at, name in tree.parent_relations.items() if at < end},
            {at: name for at, name in tree.sibling_relations.items() if at < end},
        )

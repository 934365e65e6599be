"""The decisions that a parse must keep, by position."""

from collections.abc import Sequence

from msgspec import Struct

from annotator.discourse.blocks import NOBODY, Block


class Decisions(Struct, frozen=True):
    """Each table has an entry only for the blocks where that field is fixed."""

    size: int
    parents: dict[int, int] = {}
    siblings: dict[int, int] = {}
    parent_relations: dict[int, str] = {}
    sibling_relations: dict[int, str] = {}

    def implied(self) -> tuple[dict[int, int], set[int]]:
        """Fixed parents, and the blocks that need a real parent, both carried along fixed sibling links."""
        first = list(range(self.size + 1))
        for block, sibling in sorted(self.siblings.items()):
            if sibling:
                first[block] = first[sibling]
        parents = {first[block]: parent for block, parent in self.parents.items()}
        related = {first[block] for block in self.parent_relations}
        return (
            {block: parents[head] for block, head in enumerate(first) if head in parents},
            {block for block, head in enumerate(first) if head in related},
        )

    def without(self, block: int) -> "Decisions":
        """The same, less all that binds one block."""
        return Decisions(
            self.size,
            {at: parent for at, parent in self.parents.items() if at != block},
            {at: sibling for at, sibling in self.siblings.items() if block not in (at, sibling)},
            {at: name for at, name in self.parent_relations.items() if at != block},
            {at: name for at, name in self.sibling_relations.items() if at != block},
        )


def decisions_of(blocks: Sequence[Block], *, suggestions_too: bool = False) -> Decisions:
    """What is reviewed in a valid draft's kept blocks, or else all that it has."""
    position = {NOBODY: 0, **{block.id: at for at, block in enumerate(blocks, 1)}}
    found = Decisions(len(blocks))
    for at, block in enumerate(blocks, 1):
        origins = block.origins
        if block.parent is not None and (suggestions_too or origins.parent != "unreviewed"):
            found.parents[at] = position[block.parent]
        if block.sibling is not None and (suggestions_too or origins.sibling != "unreviewed"):
            found.siblings[at] = position[block.sibling]
        if block.parent_relation and (suggestions_too or origins.parent_relation != "unreviewed"):
            found.parent_relations[at] = block.parent_relation
        if block.sibling_relation and (suggestions_too or origins.sibling_relation != "unreviewed"):
            found.sibling_relations[at] = block.sibling_relation
    return found

"""The schema's rules, checked here for every save and import."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import astuple

from annotator.discourse.blocks import NOBODY, Block, kept
from annotator.discourse.errors import InputError
from annotator.discourse.layout import Layout
from annotator.discourse.schema import Schema

MAX_SIBLING_LINKS = 2

Fault = tuple[Block, str]


class RuleError(InputError):
    """A block breaks a rule. Blocks are numbered as in the editor and in WebDocs: the kept ones, from 0."""

    def __init__(self, blocks: Sequence[Block], block: Block, rule: str) -> None:
        name = "A left-out block" if block.left_out else f"Block {kept(blocks).index(block)}"
        super().__init__(f"{name}: {rule}.")
        self.block = block.id


def check_draft(blocks: Sequence[Block], schema: Schema, layout: Layout | None = None) -> None:
    """Raise RuleError unless the blocks keep every rule. Edges may be undecided or unreviewed."""
    for faults in (_cut_faults(blocks, layout), _edge_faults(blocks), _relation_faults(blocks, schema)):
        if fault := next(faults, None):
            raise RuleError(blocks, *fault)


def check_complete(blocks: Sequence[Block]) -> None:
    """Raise RuleError unless a valid draft is ready to submit: all decided and all reviewed."""
    if blocks and not kept(blocks):
        raise RuleError(blocks, blocks[0], "every block is left out, and a submission needs one that is kept")
    for block in kept(blocks):
        if block.parent is None:
            raise RuleError(blocks, block, "its parent is undecided")
        if block.parent and block.parent_relation is None:
            raise RuleError(blocks, block, "the edge to its parent needs a relation")
        if block.sibling is None:
            raise RuleError(blocks, block, "its sibling is undecided")
        if block.sibling and block.sibling_relation is None:
            raise RuleError(blocks, block, "the link to its sibling needs a relation")
        if "unreviewed" in astuple(block.origins):
            raise RuleError(blocks, block, "it has not been reviewed")


def _cut_faults(blocks: Sequence[Block], layout: Layout | None) -> Iterator[Fault]:
    stream = layout.stream if layout else ""
    seen: set[int] = set()
    for block in blocks:
        if block.id in seen:
            yield block, "two blocks have the same id"
        seen.add(block.id)
        if not all(0 <= start < end <= len(stream) for start, end in block.ranges):
            yield block, "its ranges must lie within the page's text"
        if block.content is not None:
            if not (block.content.picture or block.content.text.strip()):
                yield block, "a block cannot be empty"
        elif not any(stream[start:end].strip() for start, end in block.ranges):
            yield block, "a block cannot be empty"
    spans = sorted(((span, block) for block in blocks for span in block.ranges), key=lambda pair: pair[0])
    for ((_, end), _), ((start, _), block) in pairwise(spans):
        if start < end:
            yield block, "blocks must not overlap"


def _edge_faults(blocks: Sequence[Block]) -> Iterator[Fault]:
    parent_of: dict[int, int | None] = {}
    has_child: set[int | None] = set()
    links: Counter[int] = Counter()
    for block in blocks:
        if block.left_out:
            if block.parent is not None or block.sibling is not None:
                yield block, "a left-out block has no parent and no sibling"
            continue
        if block.parent and block.parent not in parent_of:
            yield block, "a parent must be an earlier block that is kept"
        if block.sibling:
            if block.parent is None or parent_of.get(block.sibling) != block.parent:
                yield block, "a sibling must be an earlier block with the same parent"
            links.update((block.id, block.sibling))
            if links[block.sibling] > MAX_SIBLING_LINKS:
                yield block, "its sibling already has two sibling links, the most allowed"
        elif block.sibling == NOBODY and block.parent is not None and block.parent in has_child:
            yield block, "a block with an earlier sibling must be linked to one"
        parent_of[block.id] = block.parent
        has_child.add(block.parent)


def _relation_faults(blocks: Sequence[Block], schema: Schema) -> Iterator[Fault]:
    parent_names = {relation.name for relation in schema.parent_relations}
    sibling_names = {relation.name for relation in schema.sibling_relations}
    for block in blocks:
        for kind, end, relation, names in (
            ("parent", block.parent, block.parent_relation, parent_names),
            ("sibling", block.sibling, block.sibling_relation, sibling_names),
        ):
            if relation is not None and relation not in names:
                yield block, f"“{relation}” is not a {kind} relation"
            if relation is not None and not end:
                yield block, f"a {kind} relation needs a {kind}"

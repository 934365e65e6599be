"""Reading blocks under today's labels. Stored revisions keep the names that they were saved with."""

from collections.abc import Mapping

from msgspec.structs import replace

from annotator.discourse.blocks import Block
from annotator.discourse.schema import Schema


def renames(schema: Schema) -> dict[str, str]:
    """Today's name for each label that was renamed, or merged into another."""
    return {old: new for old, new in schema.former if new}


def renamed(tree: list[Block], schema: Schema) -> list[Block]:
    """For a submission, which stays complete: a label that was removed outright keeps its name."""
    return _mapped(tree, renames(schema))


def relabelled(draft: list[Block], schema: Schema) -> list[Block]:
    """For a draft: an edge whose label was removed outright needs a relation again."""
    return _mapped(draft, dict(schema.former))


def _mapped(blocks: list[Block], names: Mapping[str, str | None]) -> list[Block]:
    def mapped(block: Block) -> Block:
        for field in ("parent_relation", "sibling_relation"):
            if (name := getattr(block, field)) in names:
                origins = block.origins if names[name] else replace(block.origins, **{field: "unreviewed"})
                block = replace(block, origins=origins, **{field: names[name]})
        return block

    return list(map(mapped, blocks)) if names else blocks

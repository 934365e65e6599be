"""A parsed page as a program uses it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape

from annotator.discourse.blocks import Block, content_of, standalone
from annotator.discourse.schema import WEBDP
from annotator.formats import webdocs
from annotator.parsing.tree import Parser
from annotator.pipeline.pages import ParsedPage

_COLOURS = {
    relation.name: relation.colour for relation in (*WEBDP.parent_relations, *WEBDP.sibling_relations)
}
_SHOWN_CHARACTERS = 120


@dataclass(frozen=True)
class Edge:
    """A block's edge to its parent or to its sibling."""

    to: int | None
    """The other block's number, or None."""
    relation: str | None
    ends: list[tuple[int | None, float]] = field(repr=False)
    """The three likeliest values of `to`, with their probabilities."""
    relations: list[tuple[str, float]] = field(repr=False)


@dataclass(frozen=True)
class Node:
    number: int
    text: str
    """For a picture, its URL or nothing."""
    is_picture: bool
    xpath: str
    depth: int
    parent: Edge
    sibling: Edge
    confidence: float
    """The chance that both edges and both relations are right."""


@dataclass(frozen=True)
class Tree:
    """A page's main content, in reading order. It prints as an outline, and draws itself in a notebook."""

    title: str
    url: str
    nodes: list[Node] = field(repr=False)
    html: str = field(repr=False)
    """The snapshot, in which the XPaths hold."""
    _blocks: list[Block] = field(repr=False)

    def __iter__(self) -> Iterator[Node]:
        return iter(self.nodes)

    def __len__(self) -> int:
        return len(self.nodes)

    def __getitem__(self, number: int) -> Node:
        return self.nodes[number]

    def children(self, parent: Node | None = None) -> list[Node]:
        """With no parent, the blocks at the top level."""
        return [node for node in self.nodes if node.parent.to == (parent.number if parent else None)]

    def to_webdocs(self) -> bytes:
        return webdocs.serialise(self._blocks)

    def __str__(self) -> str:
        return "\n".join(
            "  " * node.depth + " ".join([*(f"[{name}]" for name in _relations(node)), _brief(node)])
            for node in self
        )

    def _repr_html_(self) -> str:
        rows = []
        for node in self:
            chips = "".join(
                f' <small style="border:1px solid {_COLOURS.get(name, "grey")};'
                f'border-radius:1em;padding:0 .5em">{escape(name)}</small>'
                for name in _relations(node)
            )
            rows.append(
                f'<div style="margin-left:{1.5 * node.depth}em;padding:2px .6em;border-left:2px solid #8886">'
                f"<bdi>{escape(_brief(node))}</bdi>{chips}</div>"
            )
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(rows)}</div>'


def tree_of(page: ParsedPage, parser: Parser) -> Tree:
    layout = page.snapshot.layout
    blocks, weighed = standalone(page.blocks, layout), parser.alternatives(page.blocks, layout)
    numbers: dict[int | None, int] = {block.id: number for number, block in enumerate(blocks)}

    def edge(
        end: int | None,
        relation: str | None,
        ends: list[tuple[int, float]],
        relations: list[tuple[str, float]],
    ) -> Edge:
        return Edge(
            numbers.get(end), relation, [(numbers.get(other), chance) for other, chance in ends], relations
        )

    nodes: list[Node] = []
    for number, block in enumerate(blocks):
        content, choices = content_of(block, None), weighed[block.id]
        parent = edge(block.parent, block.parent_relation, choices.parents, choices.parent_relations)
        sibling = edge(block.sibling, block.sibling_relation, choices.siblings, choices.sibling_relations)
        depth = 0 if parent.to is None else nodes[parent.to].depth + 1
        nodes.append(
            Node(
                number,
                content.text,
                content.picture,
                content.xpath,
                depth,
                parent,
                sibling,
                block.confidence or 0,
            )
        )
    return Tree(layout.title, page.snapshot.url, nodes, page.snapshot.html, blocks)


def _relations(node: Node) -> list[str]:
    return [relation for relation in (node.parent.relation, node.sibling.relation) if relation]


def _brief(node: Node) -> str:
    text = "(picture)" if node.is_picture else node.text
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}…"

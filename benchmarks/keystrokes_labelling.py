"""An annotator who knows a page's labels, and works from the top as the guide says.

It mends the current row, then presses N if all that N would accept is right, else Enter. It never selects
a run, and never tries a key to see what the parser makes of it.
"""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from keystrokes_screen import Row, Screen

from annotator.discourse.blocks import Block
from annotator.discourse.schema import WEBDP

_KEYS = {relation.name: relation.key for relation in (*WEBDP.parent_relations, *WEBDP.sibling_relations)}
# The editor parses again 300 ms after an acceptance. A person is still reading then.
_READING = 310


class Edges(NamedTuple):
    """Blocks go by the numbers that their rows show."""

    parent: int | None
    parent_relation: str | None
    sibling: int | None
    sibling_relation: str | None


def edges_of(tree: Sequence[Block]) -> list[Edges]:
    numbers: dict[int | None, int] = {block.id: number for number, block in enumerate(tree)}
    return [
        Edges(numbers.get(b.parent), b.parent_relation, numbers.get(b.sibling), b.sibling_relation)
        for b in tree
    ]


class Labeller:
    def __init__(self, screen: Screen, labels: list[Edges], *, assisted: bool) -> None:
        self.screen, self.labels = screen, labels
        self.pause = _READING if assisted else 0
        self.depths: list[int] = []
        for edges in labels:
            self.depths.append(0 if edges.parent is None else self.depths[edges.parent] + 1)

    async def label(self) -> None:
        screen = self.screen
        while not (screen.current.is_reviewed and self._is_right(screen.current)):
            if self._is_right(screen.current):
                await self._accept()
            else:
                await self._mend()
        await screen.submit()

    def _shown(self, row: Row) -> Edges:
        """What a row says, given that the rows above it are right."""
        earlier = range((row.number or 0) - 1, -1, -1)
        parent, sibling = row.named_parent, row.named_sibling
        if parent is None:
            parent = next((n for n in earlier if self.depths[n] < row.depth), None)
        if sibling is None and row.sibling_relation:
            sibling = next((n for n in earlier if self.labels[n].parent == parent), None)
        return Edges(parent, row.parent_relation, sibling, row.sibling_relation)

    def _is_right(self, row: Row) -> bool:
        return self._shown(row) == self.labels[row.number or 0]

    async def _accept(self) -> None:
        rows = self.screen.rows
        below = [row for row in rows[rows.index(self.screen.current) + 1 :] if row.number is not None]
        run = list(takewhile(lambda row: not row.is_doubtful, below))
        key = "KeyN" if run and all(map(self._is_right, run)) else "Enter"
        await self.screen.press(key, "accept", self.pause)

    async def _mend(self) -> None:
        screen, number = self.screen, self.screen.current.number or 0
        shown, wanted = self._shown(screen.current), self.labels[number]
        if shown.parent != wanted.parent:
            await self._attach(number, shown.parent, wanted.parent)
        elif shown.sibling != wanted.sibling:
            await self._pick("KeyS", wanted.sibling, "sibling")
        elif shown.parent_relation != wanted.parent_relation:
            await screen.press(_KEYS[wanted.parent_relation or ""], "parent relation")
        else:
            await screen.press(_KEYS[wanted.sibling_relation or ""], "sibling relation")

    async def _attach(self, number: int, shown: int | None, wanted: int | None) -> None:
        siblings = [n for n in range(number) if self.labels[n].parent == shown]
        if siblings and siblings[-1] == wanted:
            await self.screen.press("ArrowRight", "parent")
        elif shown is not None and self.labels[shown].parent == wanted:
            await self.screen.press("ArrowLeft", "parent")
        else:
            await self._pick("KeyP", wanted, "parent")

    async def _pick(self, key: str, wanted: int | None, purpose: str) -> None:
        """Type the target's hint if it can be seen, in its row or below the outline. Else go up to it."""
        screen = self.screen
        await screen.press(key, purpose)
        while not (hint := "0" if wanted is None else await self._hint_for(wanted)):
            await screen.press("ArrowUp", purpose)
        for letter in hint:
            await screen.press(f"Digit{letter}" if letter.isdigit() else f"Key{letter}", purpose)

    async def _hint_for(self, number: int) -> str | None:
        target = self.screen.seen[number]
        if hint := next((row.hint for row in self.screen.rows if row.id == target.id), None):
            return hint
        hints = [hint for hint, text in await self.screen.listed() if text == target.text]
        return hints[0] if len(hints) == 1 else None

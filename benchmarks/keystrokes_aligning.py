"""An annotator who knows which text each labelled block holds, and gets there from the automatic cut.

It restores what is missing, then mends the first fault from the top until there is none.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from keystrokes_screen import Screen

from annotator.discourse.blocks import Block

_NOT_WANTED = -1


def letters_of(block: Block, stream: str) -> list[int]:
    """The places of a block's text and pictures in the stream, white space aside."""
    return [at for start, end in block.ranges for at in range(start, end) if not stream[at].isspace()]


@dataclass(eq=False)
class _Piece:
    id: int
    owners: list[int]
    """For each letter, the number of the labelled block that holds it."""
    left_out: bool = False


class Aligner:
    def __init__(self, screen: Screen, stream: str, cut: Sequence[Block], wanted: list[list[int]]) -> None:
        self.screen = screen
        owner = {at: number for number, letters in enumerate(wanted) for at in letters}
        self.pieces = [
            _Piece(block.id, [owner.get(at, _NOT_WANTED) for at in letters_of(block, stream)], block.left_out)
            for block in cut
        ]

    async def align(self) -> None:
        await self._restore()
        while await self._mend_first_fault():
            pass
        await self.screen.tab.locator("#save-state", has_not_text="Saving").wait_for()

    async def _restore(self) -> None:
        def is_missing(piece: _Piece) -> bool:
            return piece.left_out and max(piece.owners) != _NOT_WANTED

        if not any(map(is_missing, self.pieces)):
            return
        await self.screen.press("KeyL", "restore")
        while first := next(filter(is_missing, self.pieces), None):
            run = list(takewhile(is_missing, self.pieces[self.pieces.index(first) :]))
            await self._apply("KeyX", run, "restore")
            for piece in run:
                piece.left_out = False
        if any(piece.left_out for piece in self.pieces):
            await self.screen.press("KeyL", "restore")

    async def _mend_first_fault(self) -> bool:
        kept = [piece for piece in self.pieces if not piece.left_out]
        for at, piece in enumerate(kept):
            owner, before = piece.owners[0], kept[at - 1].owners[0] if at else _NOT_WANTED
            run = list(takewhile(lambda other: set(other.owners) == {owner}, kept[at:]))  # noqa: B023
            if not run:
                await self._split(piece)
            elif owner == _NOT_WANTED:
                await self._apply("KeyX", run, "leave out")
                for each in run:
                    each.left_out = True
            elif len(run) > 1 or owner == before:
                await self._merge(run if len(run) > 1 else [kept[at - 1], piece])
            elif owner < before:
                await self._swap(kept[at - 1], piece)
            else:
                continue
            return True
        return False

    async def _merge(self, run: list[_Piece]) -> None:
        await self._apply("KeyM", run[1:] if len(run) == 2 else run, "merge")
        for piece in run[1:]:
            run[0].owners += piece.owners
            self.pieces.remove(piece)

    async def _swap(self, first: _Piece, second: _Piece) -> None:
        """Whichever the cursor reaches first moves past the other."""
        down = self._place(self.screen.current.id) <= self.pieces.index(first)
        moving, passed = (first, second) if down else (second, first)
        await self._apply("Alt+ArrowDown" if down else "Alt+ArrowUp", [moving], "reorder")
        self.pieces.remove(moving)
        self.pieces.insert(self.pieces.index(passed) + down, moving)

    async def _split(self, piece: _Piece) -> None:
        """By sentences, then words, then letters, each time until the point is reached or passed."""
        screen = self.screen
        point = next(at for at, owner in enumerate(piece.owners) if owner != piece.owners[0])

        async def to_go() -> int:
            return point - len("".join((await screen.tab.text_content("#split-head") or "").split()))

        await self._apply("Slash", [piece], "split")
        is_rtl = await screen.tab.locator("#split-text:dir(rtl)").count()
        on, back = ("ArrowLeft", "ArrowRight") if is_rtl else ("ArrowRight", "ArrowLeft")
        left = await to_go()
        for forwards, backwards in (("ArrowDown", "ArrowUp"), (f"Shift+{on}", f"Shift+{back}"), (on, back)):
            while was := left:
                await screen.press(forwards if left > 0 else backwards, "split")
                if (left := await to_go()) == was or left * was < 0:
                    break
        await screen.press("Enter", "split")
        second = _Piece(max(other.id for other in self.pieces) + 1, piece.owners[point - left :])
        del piece.owners[point - left :]
        self.pieces.insert(self.pieces.index(piece) + 1, second)

    async def _apply(self, key: str, run: list[_Piece], purpose: str) -> None:
        await self._go_to(run[0])
        while self.screen.current.id != run[-1].id:
            await self.screen.press("Shift+ArrowDown", purpose)
        await self.screen.press(key, purpose)

    async def _go_to(self, piece: _Piece) -> None:
        """A screen at a time until the row is in view."""
        screen = self.screen
        while screen.current.id != piece.id:
            way = "Down" if self.pieces.index(piece) > self._place(screen.current.id) else "Up"
            in_view = any(row.id == piece.id for row in screen.rows)
            await screen.press(f"{'Arrow' if in_view else 'Page'}{way}", "move")

    def _place(self, block_id: int) -> int:
        return next(at for at, piece in enumerate(self.pieces) if piece.id == block_id)

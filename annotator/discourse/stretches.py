"""Which text of a page blocks hold, whether they have ranges or only words of their own."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from msgspec.structs import replace

from annotator.discourse.blocks import Block, bare
from annotator.discourse.layout import PICTURE, Range

Key = tuple[tuple[int, ...], str]


class Text:
    """A page's stream, which is empty for a page that is text only. White space belongs to no block."""

    def __init__(self, stream: str) -> None:
        self.stream = stream

    def places(self, blocks: Iterable[Block]) -> set[int]:
        spans = (range(*span) for block in blocks for span in block.ranges)
        return {at for span in spans for at in span if not self.stream[at].isspace()}

    def words(self, block: Block) -> str:
        if block.content is not None:
            return "" if block.content.picture else bare(block.content.text)
        return bare("".join(self.stream[start:end] for start, end in block.ranges)).replace(PICTURE, "")

    def key(self, block: Block) -> Key:
        """The same for blocks that are cut alike."""
        return tuple(sorted(self.places([block]))), self.words(block)

    def shares(self, block: Block, others: Sequence[Block]) -> bool:
        """Whether some of a block's text is in other blocks."""
        if block.ranges:
            return not self.places([block]).isdisjoint(self.places(others))
        own, theirs = self.words(block), [self.words(other) for other in others]
        if not own:
            return "" in theirs
        return own in "".join(theirs) or any(words and words in own for words in theirs)

    def trimmed(self, block: Block) -> Block:
        return replace(block, ranges=self._spans(block, set()))

    def without(self, block: Block, taken: set[int]) -> Block | None:
        """What is left of a block that has ranges, once some places are taken from it."""
        if taken.isdisjoint(self.places([block])):
            return self.trimmed(block)
        spans = self._spans(block, taken)
        return replace(block, ranges=spans, content=None) if spans else None

    def _spans(self, block: Block, taken: set[int]) -> tuple[Range, ...]:
        spans = []
        for span in block.ranges:
            for is_taken, run in groupby(range(*span), taken.__contains__):
                if not is_taken and (visible := [at for at in run if not self.stream[at].isspace()]):
                    spans.append((visible[0], visible[-1] + 1))
        return tuple(spans)

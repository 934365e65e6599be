"""UAS, LAS and block F1 as they are shown, for `score`, `agreement` and the browser alike."""

from collections.abc import Iterable

from msgspec import Struct

from annotator.discourse.scores import Tally


class Attachment(Struct, frozen=True):
    uas: float | None
    las: float | None


class BlockScore(Struct, frozen=True):
    f1: float | None


class Figures(Struct, frozen=True):
    """In percent. A score is None where there was no block to compare."""

    documents: int
    blocks: BlockScore
    subordinating: Attachment
    coordinating: Attachment
    overall: Attachment


def figures(tallies: Iterable[Tally], documents: int) -> Figures:
    """Scores pooled over all blocks. A page that three people share has three tallies."""
    total = sum(tallies, Tally())

    def percent(shared: float) -> float | None:
        return round(200 * shared / total.blocks, 4) if total.blocks else None

    return Figures(
        documents,
        BlockScore(percent(total.matched)),
        Attachment(percent(total.parents), percent(total.parent_relations)),
        Attachment(percent(total.siblings), percent(total.sibling_relations)),
        Attachment(
            percent((total.parents + total.siblings) / 2),
            percent((total.parent_relations + total.sibling_relations) / 2),
        ),
    )


def shown(score: float | None) -> str:
    """A score to one decimal. Only full agreement reads 100.0."""
    if score is None:
        return "not available"
    return f"{min(score, 99.9) if score < 100 else score:.1f}"

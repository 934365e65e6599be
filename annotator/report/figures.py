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
    return figures_of(sum(tallies, Tally()), documents)


def figures_of(total: Tally, documents: int) -> Figures:
    def score(shared: float) -> float | None:
        return percentage(2 * shared, total.blocks)

    return Figures(
        documents,
        BlockScore(score(total.matched)),
        Attachment(score(total.parents), score(total.parent_relations)),
        Attachment(score(total.siblings), score(total.sibling_relations)),
        Attachment(
            score((total.parents + total.siblings) / 2),
            score((total.parent_relations + total.sibling_relations) / 2),
        ),
    )


def percentage(part: float, whole: float) -> float | None:
    return round(100 * float(part) / float(whole), 4) if whole else None


def shown(score: float | None) -> str:
    """A score to one decimal. Only full agreement reads 100.0."""
    if score is None:
        return "not available"
    return f"{min(score, 99.9) if score < 100 else score:.1f}"


def coefficient(value: float | None) -> str:
    """Kappa or alpha to three decimals. Only full agreement reads 1.000."""
    if value is None:
        return "not available"
    return f"{min(value, 0.999) if value < 1 else value:.3f}"

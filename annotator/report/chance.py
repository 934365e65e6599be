"""Agreement on relations, corrected for chance: Cohen's kappa and Krippendorff's alpha (nominal)."""

from msgspec import Struct

from annotator.lazy import np
from annotator.report.cells import Cell, Cells
from annotator.report.comparison import Comparison
from annotator.report.figures import percentage
from annotator.report.outlines import EDGES, NO_EDGE, Numbers, pick


class Corrected(Struct, frozen=True):
    """A coefficient is None where it is undefined: with no item, or with one answer throughout."""

    edge: str
    covers: str
    """Either "shared", the edges that both drew, or "matched", all the blocks that both have."""
    pages: int
    items: int
    observed: float | None
    kappa: float | None
    alpha: float | None

    @property
    def cell(self) -> Cell:
        return Cell(f"{self.edge}_las", self.covers)


def corrected(cells: Cells) -> list[Corrected]:
    compared, found = cells.compared, []
    blocks = _block_numbers(compared)
    for edge in EDGES:
        for covers, answers in (("shared", compared.relations[edge]), ("matched", _whole(compared, edge))):
            rows = cells.among(Cell(f"{edge}_las", covers))
            mine, theirs = (side[rows] for side in answers)
            found.append(
                Corrected(
                    edge,
                    covers,
                    compared.page_count(rows),
                    len(mine),
                    percentage(int(np.count_nonzero(mine == theirs)), len(mine)),
                    *_coefficients(mine, theirs, _partners(*(side[rows] for side in blocks))),
                )
            )
    return found


def _coefficients(mine: Numbers, theirs: Numbers, partners: Numbers) -> tuple[float | None, float | None]:
    """Kappa pools the pairs. Alpha weighs them so that an item that several people answered is one unit."""
    if not len(mine) or ((mine == mine[0]).all() and (theirs == mine[0]).all()):
        return None, None
    size, differ, weights = int(max(mine.max(), theirs.max())) + 1, mine != theirs, 1 / partners
    first, second = (np.bincount(side, minlength=size) / len(side) for side in (mine, theirs))
    kappa = 1 - differ.mean() / (1 - first @ second)
    values = np.bincount(mine, weights, size) + np.bincount(theirs, weights, size)
    total = values.sum()
    alpha = 1 - (total - 1) * 2 * weights[differ].sum() / (total**2 - values @ values)
    return round(float(kappa), 6), round(float(alpha), 6)


def _whole(compared: Comparison, edge: str) -> tuple[Numbers, Numbers]:
    """An answer is a relation together with how many matched blocks back its edge ends, or "no edge"."""
    ranks = np.cumsum(compared.matched)
    mine, theirs = compared.ends[edge][0], compared.as_first(compared.ends[edge][1])
    answers = []
    for side, (ends, relations) in enumerate(zip((mine, theirs), compared.relations[edge], strict=True)):
        rank = pick(np.where(compared.matched, ranks, -1), ends, -1)
        # An edge to a block that the other side lacks is an answer that the other side cannot give.
        place = np.select(
            (ends == NO_EDGE, rank < 0), (0, 1 + side), 3 + 2 * abs(ranks - rank) + (rank > ranks)
        )
        answers.append(place * len(compared.codes) + relations)
    return answers[0], answers[1]


def _block_numbers(compared: Comparison) -> tuple[Numbers, Numbers]:
    """Numbers for each row's two blocks. A block has the same one in every pair that its tree is in."""
    starts: dict[tuple[int, int | str], int] = {}
    total, sides = 0, []
    for name, forest, places in (
        ("first", compared.first, compared.a),
        ("second", compared.second, compared.b),
    ):
        offsets = []
        for pair, size in zip(compared.pairs, forest.sizes.tolist(), strict=True):
            offsets.append(starts.setdefault((pair.page, getattr(pair, name).author), total))
            total += size
        sides.append(pick(np.array(offsets, np.int64)[forest.tree] + forest.number, places, 0))
    return sides[0], sides[1]


def _partners(mine: Numbers, theirs: Numbers) -> Numbers:
    """How many others answered each row's item: in how many rows both its blocks are."""
    uses = np.bincount(np.concatenate([mine, theirs]))
    return np.minimum(uses[mine], uses[theirs])

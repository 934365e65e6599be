"""Scores over a set of pages, with 95% intervals from resampling those pages."""

from functools import lru_cache

from annotator.discourse.scores import Tally
from annotator.lazy import np
from annotator.report.comparison import MEASURES, Comparison
from annotator.report.figures import Figures, figures_of
from annotator.report.outlines import Flags

RESAMPLES = 1000
_SEED = 0
_DRAWS_AT_ONCE = 200_000

Intervals = dict[str, tuple[float, float]]
"""By measure. It is empty where fewer than two pages have blocks."""


def pooled(compared: Comparison, pairs: "Flags | slice" = slice(None)) -> Figures:
    total = Tally(*compared.tallies[pairs].sum(axis=0).tolist())
    return figures_of(total, len(np.unique(compared.pages[pairs])))


def intervals(compared: Comparison, pairs: "Flags | slice" = slice(None)) -> Intervals:
    """A page is drawn with all its pairs. The order of the pages makes no difference."""
    pages, places = np.unique(compared.pages[pairs], return_inverse=True)
    tallies = np.zeros((len(pages), compared.tallies.shape[1]))
    np.add.at(tallies, places, compared.tallies[pairs])
    tallies = tallies[tallies[:, 0] > 0]
    return dict(_bootstrap(tallies[np.lexsort(tallies.T)].tobytes())) if len(tallies) > 1 else {}


@lru_cache(maxsize=8)
def _bootstrap(packed: bytes) -> Intervals:
    """A project's only pair, batch or split has the same pages as the whole, hence the cache."""
    tallies = np.frombuffer(packed).reshape(-1, len(Tally.__struct_fields__))
    chance, size = np.random.default_rng(_SEED), len(tallies)
    sums, step = [], max(1, _DRAWS_AT_ONCE // size)
    for done in range(0, RESAMPLES, step):
        count = min(step, RESAMPLES - done)
        drawn = chance.integers(size, size=(count, size)) + size * np.arange(count)[:, None]
        times = np.bincount(drawn.ravel(), minlength=count * size).reshape(count, size)
        sums.append(np.einsum("rp,mp->rm", times.astype(float), np.ascontiguousarray(tallies.T)))
    blocks, *shared = np.concatenate(sums).T
    shared += [(shared[1] + shared[3]) / 2, (shared[2] + shared[4]) / 2]
    bounds = np.percentile(200 * np.array(shared) / blocks, (2.5, 97.5), axis=1).round(4).T.tolist()
    return {measure: (low, high) for measure, (low, high) in zip(MEASURES, bounds, strict=True)}

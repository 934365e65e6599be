"""Ridge regression on hashed tokens. The weights hold no token, so no text of the training pages."""

import zlib
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct

from annotator.learning.arrays import Floats, Ints

BUCKETS = 2**16
_STEPS = 15


def hashed(tokens: Iterable[str]) -> Ints:
    """The buckets that the tokens fall in, each once, the same on every machine."""
    buckets = {zlib.crc32(token.encode(errors="replace")) % BUCKETS for token in tokens}
    return np.array(sorted(buckets), dtype=np.int32)


class TokenModel(Struct, frozen=True, dict=True):
    weights: bytes
    """A signed byte for each bucket and output."""
    scales: list[float]
    means: list[float]

    @cached_property
    def _table(self) -> Ints:
        return np.frombuffer(self.weights, dtype=np.int8).reshape(BUCKETS, len(self.means))

    def predict(self, bags: Sequence[Ints]) -> Floats:
        """A row of outputs for each bag of hashed tokens."""
        sums = [self._table[bag].sum(axis=0) / np.sqrt(max(len(bag), 1)) for bag in bags]
        outputs: Floats = np.reshape(sums, (len(bags), len(self.means))) * self.scales + self.means
        return outputs


def fit_tokens(bags: Sequence[Ints], targets: Floats, penalty: float) -> TokenModel:
    """Fit each column of `targets` by conjugate gradients. A NaN leaves that row out of that column."""
    from scipy.sparse import csr_array  # type: ignore[import-untyped]

    sizes = np.array([len(bag) for bag in bags])
    values = np.repeat(1 / np.sqrt(np.maximum(sizes, 1)), sizes).astype(np.float32)
    used, columns = np.unique(np.concatenate(bags), return_inverse=True)
    design = csr_array((values, columns, np.append(0, sizes.cumsum())), shape=(len(bags), len(used)))
    known = ~np.isnan(targets)
    means = np.nansum(targets, axis=0) / np.maximum(known.sum(axis=0), 1)

    residual = design.T @ np.nan_to_num(targets - means).astype(np.float32)
    solution, direction = np.zeros_like(residual), residual
    norm = (residual**2).sum(axis=0)
    for _ in range(_STEPS):
        image = design.T @ (known * (design @ direction)) + penalty * direction
        step = norm / ((direction * image).sum(axis=0) + 1e-12)
        solution, residual = solution + step * direction, residual - step * image
        previous, norm = norm, (residual**2).sum(axis=0)
        direction = residual + norm / (previous + 1e-12) * direction

    scales = np.abs(solution).max(axis=0, initial=1e-9) / 127
    table = np.zeros((BUCKETS, len(means)), dtype=np.int8)
    table[used] = np.rint(solution / scales)
    return TokenModel(table.tobytes(), scales.tolist(), means.tolist())

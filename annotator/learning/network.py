"""Small neural networks in NumPy. They err differently from boosted trees, so the two are best averaged."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from annotator.learning.arrays import Floats, Ints, softmax_in_groups, starts_of

_HIDDEN = 64
_BATCH = 64
_RATE = 0.004
_DECAY = 1.0
_DROPOUT = 0.25
_WARM_UP_STEPS = 30
_MIN_STEPS = 100
_SAMPLE = 20_000


class Network(Struct, frozen=True, dict=True):
    """One hidden layer. The arrays are little-endian 32-bit floats."""

    outputs: int
    centre: bytes
    spread: bytes
    inner: bytes
    bias: bytes
    outer: bytes

    @cached_property
    def _arrays(self) -> tuple[Floats, ...]:
        centre, spread, inner, bias, outer = (
            np.frombuffer(data, dtype="<f4")
            for data in (self.centre, self.spread, self.inner, self.bias, self.outer)
        )
        return centre, spread, inner.reshape(len(centre), -1), bias, outer.reshape(-1, self.outputs)

    def scores(self, rows: Floats) -> Floats:
        """Log-odds, a row for each row and a column for each output. A NaN counts as the usual value."""
        centre, spread, inner, bias, outer = self._arrays
        # Row by row, the products are too small for BLAS to start threads, which spin on a busy machine.
        inputs = _standardised(_squashed(rows, roughly=True), centre, spread)[:, None, :]
        scores: Floats = np.maximum(inputs @ inner + bias, 0) @ outer
        return scores[:, 0]


def fit_network(
    rows: Floats, chosen: Floats, sizes: Ints, epochs: int, members: int, seed: int = 0
) -> Network:
    """Fit so that the softmax over all outputs of each group of rows predicts `chosen`.

    `chosen` has a column for each output, and in each group one cell that holds the group's weight. To
    classify rows, make each a group. The members are fitted apart and joined into one that gives their mean.
    """
    inputs = _squashed(rows)
    sample = inputs[np.random.default_rng(0).permutation(len(inputs))[:_SAMPLE]]
    known = np.maximum((~np.isnan(sample)).sum(axis=0), 1).astype(np.float32)
    centre = np.nansum(sample, axis=0) / known
    spread = np.sqrt(np.nansum((sample - centre) ** 2, axis=0) / known) + 0.1
    inputs = _standardised(inputs, centre, spread)
    randoms = [np.random.default_rng(seed * members + member) for member in range(members)]
    fitted = [_descend(inputs, chosen, sizes, epochs, random) for random in randoms]
    inner, bias, outer = zip(*fitted, strict=True)
    arrays = centre, spread, np.hstack(inner), np.concatenate(bias), np.vstack(outer) / members
    return Network(chosen.shape[1], *(array.astype("<f4").tobytes() for array in arrays))


def _squashed(rows: Floats, *, roughly: bool = False) -> Floats:
    """`roughly` takes half the time and changes the last bit, which only training would magnify."""
    squashed: Floats = np.abs(rows, dtype=np.float32)
    np.copysign(np.log(squashed + 1) if roughly else np.log1p(squashed, out=squashed), rows, out=squashed)
    return squashed


def _standardised(inputs: Floats, centre: Floats, spread: Floats) -> Floats:
    """In place, since the training rows take hundreds of megabytes."""
    inputs -= centre
    inputs /= spread
    inputs[np.isnan(inputs)] = 0
    return inputs.clip(-4, 4, out=inputs)


def _descend(
    inputs: Floats, chosen: Floats, sizes: Ints, epochs: int, random: np.random.Generator
) -> list[Floats]:
    """AdamW, with a rate that falls to nothing."""
    width, outputs = inputs.shape[1], chosen.shape[1]
    inner = random.standard_normal((width, _HIDDEN), dtype=np.float32) / (2 * width**0.5)
    outer = random.standard_normal((_HIDDEN, outputs), dtype=np.float32) / (2 * _HIDDEN**0.5)
    bias = np.zeros(_HIDDEN, dtype=np.float32)
    arrays: list[Floats] = [inner, bias, outer]
    moments = [(np.zeros_like(array), np.zeros_like(array)) for array in arrays]
    starts = starts_of(sizes)
    weights = np.add.reduceat(chosen.sum(axis=1), starts)
    per_epoch = len(sizes) // _BATCH + 1
    batches = [
        batch
        for _ in range(max(epochs, _MIN_STEPS // per_epoch))
        for batch in np.array_split(random.permutation(len(sizes)), per_epoch)
    ]
    for step, batch in enumerate(batches, 1):
        size = sizes[batch]
        picked = np.repeat(starts[batch] - starts_of(size), size) + np.arange(size.sum())
        # The rows of a group lose the same features, or the noise would drown their differences.
        mask = (random.random((len(batch), width), dtype=np.float32) > _DROPOUT) / np.float32(1 - _DROPOUT)
        seen = inputs[picked] * np.repeat(mask, size, axis=0)
        hidden = np.maximum(seen @ inner + bias, 0)
        chances = softmax_in_groups((hidden @ outer).ravel(), size * outputs).reshape(-1, outputs)
        error = (chances * np.repeat(weights[batch], size)[:, None] - chosen[picked]).astype(np.float32)
        blame = error @ outer.T * (hidden > 0)
        gradients = seen.T @ blame, blame.sum(axis=0), hidden.T @ error
        rate = _RATE * min(step / _WARM_UP_STEPS, 1) * (1 - step / (len(batches) + 1))
        for array, gradient, (mean, square) in zip(arrays, gradients, moments, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            array -= rate * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-5) + _DECAY * array)
    return arrays

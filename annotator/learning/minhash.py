"""Finding near-duplicate texts, in time linear in their number."""

import re
import unicodedata
from collections.abc import Sequence

from annotator.lazy import np

_HASHES = 128
_LEAST_SHARED = 0.3
"""Of all the stretches of two texts, the share that both must have."""
_MIXERS = 0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F
_NOT_LETTERS = re.compile(r"[\W_]+")


def signature(text: str) -> bytes:
    """The same on every machine. Letter case, spacing and punctuation make no difference.

    A stretch is 16 bytes of UTF-8, which is about three words in any script.
    """
    letters = _NOT_LETTERS.sub("", unicodedata.normalize("NFKC", text).casefold()) or text
    raw = letters.encode(errors="replace").ljust(16)
    halves = np.ndarray(len(raw) - 7, dtype="<u8", buffer=raw, strides=(1,))
    mixers = np.array(_MIXERS, dtype=np.uint64)
    hashes = halves[:-8] * mixers[0]
    hashes = (hashes ^ (hashes >> 32) ^ halves[8:]) * mixers[1]
    hashes = np.sort((hashes ^ (hashes >> 32)) * mixers[0])
    # The first hash after each pivot stands for the least under a permutation of its own.
    pivots = np.arange(_HASHES, dtype=np.uint64) * np.uint64(2**64 // _HASHES)
    least = hashes[np.searchsorted(hashes, pivots) % len(hashes)]
    return bytes((least >> 16).astype("<u2"))


def alike(signatures: Sequence[bytes], wanted: Sequence[int]) -> set[tuple[int, int]]:
    """Pairs of indexes, enough to connect each wanted text with its near-duplicates.

    Texts that agree in a band of two hashes stand in line, and each is compared with the next.
    """
    rows = np.frombuffer(b"".join(signatures), dtype="<u2").reshape(-1, _HASHES)
    chosen = np.array(wanted, dtype=np.intp)
    pairs: set[tuple[int, int]] = set()
    for band in np.ascontiguousarray(rows.view("<u4").T):
        line = np.flatnonzero(np.isin(band, band[chosen]))
        line = line[np.argsort(band[line], kind="stable")]
        neighbours = np.column_stack([line[:-1], line[1:]])[band[line[:-1]] == band[line[1:]]]
        shared = (rows[neighbours[:, 0]] == rows[neighbours[:, 1]]).mean(axis=1)
        pairs.update(map(tuple, neighbours[shared >= _LEAST_SHARED].tolist()))
    return pairs

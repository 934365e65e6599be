"""Finding blocks in an outline, and the marks by which most outlines are ruled out unread."""

import re
import unicodedata
import zlib
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from annotator.lazy import np
from annotator.report.cells import Answer, answer_of
from annotator.report.outlines import Line, Numbers, Outline, lines_of, rows_of

# Signatures and shapes are stored, so a change to either needs a migration that empties their table.
_BITS = 13
_MIX = 2654435761


class Query(Struct, frozen=True, omit_defaults=True):
    """What is empty may be anything. A text is words, or "quoted phrases", that must all be there."""

    text: str = ""
    kind: Literal["", "text", "picture"] = ""
    relation: str = ""
    sibling_relation: str = ""
    parent_text: str = ""
    parent_kind: Literal["", "text", "picture", "none"] = ""

    @property
    def needs_labels(self) -> bool:
        return bool(self.relation or self.sibling_relation or self.parent_text or self.parent_kind)


@lru_cache(maxsize=16)
def terms(text: str) -> tuple[str, ...]:
    found = re.findall(r'["“]([^"“”]+)["”]|(\S+)', _folded(text))
    return tuple(filter(None, (" ".join((phrase or word).split()) for phrase, word in found)))


def find(query: Query, outline: Outline, renames: Mapping[str, str]) -> list[Answer]:
    own, above = terms(query.text), terms(query.parent_text)
    if not _has(outline.text, own + above):
        return []
    lines = lines_of(outline, renames)
    return [
        answer_of(lines, line.number)
        for line in lines
        if query.relation in ("", line.parent_relation)
        and query.sibling_relation in ("", line.sibling_relation)
        and query.kind in ("", _kind(line))
        and query.parent_kind in ("", _kind(lines[line.parent] if line.parent >= 0 else None))
        and _has(line.text, own)
        and _has(lines[line.parent].text if line.parent >= 0 else "", above)
    ]


def pieces(text: str, wanted: str, around: int = 90) -> list[tuple[str, bool]]:
    """The stretch of a text around its first match, in pieces that each say whether they are one."""
    longest_first = sorted(map(re.escape, terms(wanted)), key=len, reverse=True)
    pattern = re.compile(f"({'|'.join(longest_first) or '(?!)'})", re.IGNORECASE)
    start = max(0, first.start() - around) if (first := pattern.search(text)) else 0
    end = start + 3 * around
    stretch = f"{'…' * (start > 0)}{text[start:end]}{'…' * (end < len(text))}"
    return [(piece, at % 2 == 1) for at, piece in enumerate(pattern.split(stretch)) if piece]


def signature(outline: Outline) -> bytes:
    """A bit for each run of one, three or four bytes. A text that has a term has all the term's bits."""
    bits = np.zeros(2**_BITS, bool)
    bits[_hashes(_folded(outline.text))] = True
    return np.packbits(bits, bitorder="little").tobytes()


def bits_of(query: Query) -> list[int]:
    """Those of single bytes, which tell least, come last."""
    wanted = terms(query.text) + terms(query.parent_text)
    return sorted({int(bit) for term in wanted for bit in _hashes(term)}, reverse=True)


def shapes(outline: Outline) -> str:
    """Each combination of kind, parent's kind and relations that a block has, in a fixed width."""
    rows, marks = rows_of(outline.numbers).tolist(), list(map(_mark, outline.labels))
    found = {(row[1], rows[row[2]][1] if row[2] >= 0 else 2, row[3], row[5]) for row in rows}
    return "".join(
        [f"|{'tp'[own]}{'tpn'[above]}{marks[up]}{marks[along]}" for own, above, up, along in found]
    )


def shape_patterns(query: Query, renames: Mapping[str, str]) -> list[str]:
    """For SQL's LIKE. An outline with a match has one of them, under the names that it was saved with."""

    def marks(name: str) -> Iterable[str]:
        return map(_mark, [name, *(old for old, new in renames.items() if new == name)]) if name else ["___"]

    kinds = f"{query.kind[:1] or '_'}{query.parent_kind[:1] or '_'}"
    return [
        f"%|{kinds}{up}{along}%" for up in marks(query.relation) for along in marks(query.sibling_relation)
    ]


@lru_cache(maxsize=256)
def _mark(label: str) -> str:
    return f"{zlib.crc32(label.encode()) % 4096:03x}"


def _hashes(folded: str) -> Numbers:
    data = folded.encode()
    fours = np.ndarray(max(0, len(data) - 2), "<u4", data + b"\0", strides=(1,))
    threes, ones = fours & np.uint32(0xFFFFFF), np.frombuffer(data, np.uint8)
    # One Chinese character is a likely term, and a single run, so it has a second bit.
    runs = np.concatenate([fours[:-1], threes, ~threes[ones[: len(threes)] >= 0xE0]])
    # The first 256 bits are kept for single bytes.
    return np.concatenate(
        [np.maximum((runs * np.uint32(_MIX)) >> np.uint32(32 - _BITS), 256), ones], dtype=np.int64
    )


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold().replace("\xa0", " ")


def _has(text: str, wanted: tuple[str, ...]) -> bool:
    return not wanted or all(map(_folded(text).__contains__, wanted))


def _kind(line: Line | None) -> str:
    return "none" if line is None else "picture" if line.picture else "text"

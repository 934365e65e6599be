"""What can be seen where one piece meets the next: the evidence for merging them."""

import re
from collections.abc import Sequence

import numpy as np

from annotator.learning.arrays import Floats, Ints
from annotator.parsing.cut.features import Features
from annotator.parsing.cut.page import Flags, nearby, shifted

_NUMERAL = r"(?:\d{1,3}(?:\.\d+)*|[一二三四五六七八九十壹贰叁肆伍]{1,3}|[IVX]{1,4}|[①-⑳])"
_LABEL = rf"\W{{0,3}}(?:(?:part|step|no|chapter|q|第)\W{{0,2}})?{_NUMERAL}"
_ONLY_NUMBER = re.compile(rf"{_LABEL}[章节步部分]{{0,2}}\W{{0,3}}", re.IGNORECASE)
_ITEM = re.compile(rf"{_LABEL}\W|[-•·●▪*]", re.IGNORECASE)
_BULLETS = frozenset("•●▪■◦✓✔")
_ADDRESS = re.compile(r"https?://|www\.")
_FIELD = re.compile(r".{1,20}[:：|｜丨]\s*\S")
_MONOSPACE = re.compile(r"mono|courier|consol|menlo|monaco", re.IGNORECASE)
_LONGEST_HEADING = 80
_OF_TEXT = ("length", "ending", "digits", "has_letters", "has_date", "capitals")
_OF_MARKUP = ("linked", "heading", "tag", "bold", "size", "box_pieces", "in_meta", "in_table")


class Joints:
    """Arrays have an entry for each piece but the last, about it and the next."""

    def __init__(self, features: Features) -> None:
        page, own = features.page, features.columns
        layout, texts = page.layout, page.texts
        style_of = page.styles[page.openers]
        styles = [layout.styles[index] for index in style_of.tolist()]
        is_number = _matches(_ONLY_NUMBER, texts, whole=True)
        sides = [
            *(own[name] for name in (*_OF_TEXT, *_OF_MARKUP)),
            is_number,
            *(_matches(pattern, texts) for pattern in (_ITEM, _ADDRESS, _FIELD)),
            [style.align == "center" for style in styles],
        ]
        each = np.array(sides, dtype=np.float32).T

        openings = [layout.runs[index] for index in page.first_runs[1:].tolist()]
        _, top, _, height = np.reshape([layout.runs[i].box for i in page.last_runs[:-1].tolist()], (-1, 4)).T
        _, next_top, _, next_height = np.reshape([run.box for run in openings], (-1, 4)).T
        gaps = (next_top - top - height) / np.array([max(style.size, 1) for style in styles[1:]])
        is_beside = (next_top < top + height / 2) & (top < next_top + next_height / 2)
        shared = page.common_ancestors(page.holders[:-1], page.holders[1:])
        is_unfinished = np.isin(own["ending"], (0, 5)) & ~page.is_picture
        between = [
            [run.breaks for run in openings],
            gaps,
            gaps - shifted(gaps, -1),
            gaps - shifted(gaps, 1),
            is_beside,
            *(values[:-1] == values[1:] for values in (features.boxes, features.look_alikes, style_of)),
            np.diff(own["size"]),
            page.sizes[shared],
            page.totals(page.lengths)[shared],
            page.depths[features.boxes[:-1]] - page.depths[shared],
            page.depths[features.boxes[1:]] - page.depths[shared],
            nearby(is_unfinished, 3, 4)[:-1],
            *(shifted(own[name], by)[:-1] for name in ("length", "ending") for by in (-1, 2)),
        ]
        self.rows: Floats = np.hstack([each[:-1], each[1:], np.array(between, dtype=np.float32).T])

        is_marker = is_number | np.array([text in _BULLETS for text in texts])
        is_heading = ((own["heading"] > 0) | (own["bold"] == 1)) & (page.lengths <= _LONGEST_HEADING)
        is_paired = is_beside | (page.sizes[shared] == 2) | is_heading[1:]
        marks = is_marker[:-1] & is_paired & ((own["has_letters"] > 0) & ~is_marker)[1:]
        continues = _continues_listing(features, shared)
        self.certain: Flags = marks | continues
        """A number or bullet and what it marks, or two lines of one listing."""
        is_row = np.array([layout.elements[index].tag == "tr" for index in page.holders.tolist()])
        is_list = np.array([layout.elements[index].tag in ("ul", "ol") for index in shared.tolist()], bool)
        self.barred: Flags = is_row[:-1] | is_row[1:] | (is_list & ~is_beside & ~continues)
        """A table row is a block by itself, and a list item ends one."""


def _matches(pattern: re.Pattern[str], texts: Sequence[str], *, whole: bool = False) -> Flags:
    return np.array([bool(found) for found in map(pattern.fullmatch if whole else pattern.match, texts)])


def _continues_listing(features: Features, shared: Ints) -> Flags:
    """For listings that have no <pre>. One that has is a single piece already."""
    page, styles = features.page, features.page.layout.styles
    is_monospace = page.share(np.array([bool(_MONOSPACE.search(s.font)) for s in styles])[page.styles]) == 1
    in_pre = page.innermost(page.openers, np.array([e.tag == "pre" for e in page.layout.elements])) > 0
    # A page that is set in a typewriter face throughout is no listing.
    stands_out = page.lengths @ is_monospace < 0.95 * page.lengths.sum()
    is_line = is_monospace & ~in_pre & ~page.is_picture & stands_out
    is_typed = np.array([style.preformatted for style in styles])[page.styles[page.openers]]
    in_listing = page.innermost(shared, features.words.has("code")) > 0
    continues: Flags = is_line[:-1] & is_line[1:] & (in_listing | (is_typed[:-1] & is_typed[1:]))
    return continues

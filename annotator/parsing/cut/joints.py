"""What can be seen where one piece meets the next: the evidence for merging them."""

import re

import numpy as np

from annotator.learning.arrays import Floats
from annotator.parsing.cut.features import Features
from annotator.parsing.cut.page import nearby, shifted

_NUMERAL = r"(?:\d{1,3}(?:\.\d+)*|[一二三四五六七八九十壹贰叁肆伍]{1,3}|[IVX]{1,4}|[①-⑳])"
_LABEL = rf"\W{{0,3}}(?:(?:part|step|no|chapter|q|第)\W{{0,2}})?{_NUMERAL}"
_ONLY_NUMBER = re.compile(rf"{_LABEL}[章节步部分]{{0,2}}\W{{0,3}}", re.IGNORECASE)
_ITEM = re.compile(rf"{_LABEL}[\W]|[-•·●▪*]", re.IGNORECASE)
_ADDRESS = re.compile(r"https?://|www\.")
_FIELD = re.compile(r".{1,20}[:：|｜丨]\s*\S")
_MONOSPACE = re.compile(r"mono|courier|consol|menlo|monaco", re.IGNORECASE)
_OWN = (
    "length",
    "ending",
    "digits",
    "has_letters",
    "has_date",
    "capitals",
    "linked",
    "heading",
    "tag",
    "bold",
    "size",
    "in_meta",
    "in_code",
    "in_table",
)


def joint_rows(features: Features) -> Floats:
    """A row for each piece but the last, about it and the next."""
    page, own = features.page, features.columns
    layout, texts = page.layout, page.texts
    styles = [layout.styles[layout.elements[index].style] for index in page.openers.tolist()]
    is_code = np.array([bool(_MONOSPACE.search(style.font)) for style in layout.styles])
    sides = [
        *(own[name] for name in _OWN),
        [bool(_ONLY_NUMBER.fullmatch(text)) for text in texts],
        *([bool(pattern.match(text)) for text in texts] for pattern in (_ITEM, _ADDRESS, _FIELD)),
        [style.align == "center" for style in styles],
        page.share(is_code[[element.style for element in layout.elements]]),
        own["box_pieces"],
    ]
    each = np.array(sides, dtype=np.float32).T

    shared = page.common_ancestors(page.holders[:-1], page.holders[1:])
    ends = np.array([layout.runs[index].box for index in page.last_runs[:-1].tolist()]).reshape(-1, 4).T
    openings = [layout.runs[index] for index in page.first_runs[1:].tolist()]
    starts = np.array([run.box for run in openings]).reshape(-1, 4).T
    gaps = (starts[1] - ends[1] - ends[3]) / np.array([max(style.size, 1) for style in styles[1:]])
    style_of = np.array([layout.elements[index].style for index in page.openers.tolist()])
    is_open = ((own["ending"] == 0) | (own["ending"] == 5)) & ~page.is_picture
    between = [
        [run.breaks for run in openings],
        gaps,
        gaps - shifted(gaps, -1),
        gaps - shifted(gaps, 1),
        features.boxes[:-1] == features.boxes[1:],
        features.look_alikes[:-1] == features.look_alikes[1:],
        style_of[:-1] == style_of[1:],
        own["size"][1:] - own["size"][:-1],
        (page.stops - page.firsts)[shared],
        page.totals(page.lengths)[shared],
        page.depths[features.boxes[:-1]] - page.depths[shared],
        page.depths[features.boxes[1:]] - page.depths[shared],
        nearby(is_open, 3, 4)[:-1],
        *(shifted(own[name], by)[:-1] for name in ("length", "ending") for by in (-1, 2)),
    ]
    return np.hstack([each[:-1], each[1:], np.array(between, dtype=np.float32).T])

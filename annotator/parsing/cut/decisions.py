"""From the models' chances to blocks, with rules for what the corpus is too thin to teach."""

import re

import numpy as np

from annotator.discourse.blocks import Block
from annotator.discourse.layout import OVERLAY, Range
from annotator.learning.arrays import Floats
from annotator.parsing.cut.features import Features
from annotator.parsing.cut.joints import Joints
from annotator.parsing.cut.page import Flags, Page
from annotator.parsing.cut.pieces import TALLEST_ICON
from annotator.parsing.cut.words import FURNITURE

_WORD = re.compile(r"\w")
# The models have seen few pages as small as this.
_MOST_PIECES_ON_TINY_PAGE = 12


def decide(features: Features, joints: Joints, keep: Floats, merge: Floats) -> list[Block]:
    """The blocks, from each piece's chance of being kept and of merging with the next."""
    page = features.page
    is_ornament = np.array([bool(text) and not _WORD.search(text) for text in page.texts])
    keep = np.where(is_ornament | _is_overlaid(page), 0, np.maximum(keep, _is_plain_content(features)))
    # Pieces that must merge are kept if any of them is.
    opens = np.append(True, ~joints.certain | joints.barred)
    keep = np.maximum.reduceat(keep, np.flatnonzero(opens))[np.cumsum(opens) - 1]
    # Where nothing looks like content, the likeliest pieces stay.
    is_kept = keep >= min(0.5, keep.max() * 0.6)
    if page.count > _MOST_PIECES_ON_TINY_PAGE:
        opens[1:] &= ~((merge > 0.5) & ~joints.barred & is_kept[:-1] & is_kept[1:])

    spans: list[Range] = []
    for (start, end), is_new in zip(page.ranges, opens.tolist(), strict=True):
        spans.append((start if is_new else spans.pop()[0], end))
    return [
        Block(number, (span,), left_out=not kept)
        for number, (span, kept) in enumerate(zip(spans, is_kept[opens].tolist(), strict=True), 1)
    ]


def _is_overlaid(page: Page) -> Flags:
    layout = page.layout
    inside: list[bool] = []
    for element in layout.elements:
        inside.append(element.names.startswith(OVERLAY) or (element.parent >= 0 and inside[element.parent]))
    return np.array([inside[next(layout.runs_in([span])).element] for span in page.ranges])


def _is_plain_content(features: Features) -> Flags:
    """On a page that is tiny, or has no links, or only links, furniture is only what the markup names so."""
    page, own = features.page, features.columns
    is_link = (own["linked"] > 0.5)[~page.is_picture & (own["heading"] == 0)]
    if page.count > _MOST_PIECES_ON_TINY_PAGE and is_link.any() and not is_link.all():
        return np.zeros(page.count, dtype=bool)
    shares = np.array([own[f"in_{kind}"] for kind in FURNITURE])
    is_named = ((shares > 0) & (shares < 1)).any(axis=0) & (own["heading"] != 1)
    is_content: Flags = ~is_named & ~(page.is_picture & (own["height"] <= TALLEST_ICON))
    return is_content

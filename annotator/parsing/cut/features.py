"""What can be seen of each piece before anything is decided.

Most training pages lack their style sheets, so these rest on text and markup, not on positions.
"""

import re
from collections import Counter

import numpy as np

from annotator.learning.arrays import Ints
from annotator.parsing.cut.page import Columns, Page, numbered
from annotator.parsing.cut.surroundings import groups_of, surroundings
from annotator.parsing.cut.words import KINDS, Words

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_TAGS = {tag: n for n, tag in enumerate(("p", "pre", "tr", "dd", "dt", "figcaption", "div", "li"), 1)}
_ENDINGS = {
    mark: n
    for n, marks in enumerate((".。", "!?！？؟", "\"”'’)）」", ":：", ",，;；、،", "…>»›→"), 1)
    for mark in marks
}
_PAUSES = re.compile(r"[,.;?!،] |[，。；？！、]")
_DIGITS = re.compile(r"\d")
_LETTER = re.compile(r"[^\W\d]")
_DATE = re.compile(r"\b(?:19|20)\d\d(?!\d)|\d:\d\d")


class Features:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.words = Words(page)
        elements = page.layout.elements
        is_box = np.array([not s.display.startswith(("inline", "contents")) for s in page.layout.styles])
        self.boxes = page.innermost(page.holders, is_box[page.styles])
        """The paragraph, cell or other box that each piece is in."""
        self.groups = groups_of(page)
        tags = [elements[box].tag for box in self.boxes.tolist()]
        marks = self.words.name_of[page.parents[self.boxes]], page.depths[self.boxes], page.is_picture
        self.look_alikes = numbered(list(zip(tags, *(mark.tolist() for mark in marks), strict=True)))
        """A number for each piece, shared by those that are marked up in the same way."""
        self.columns = _text(page) | _markup(page, self.boxes) | _pictures(page)
        self.columns |= surroundings(page, self.columns, self.groups, self.look_alikes)
        self.columns |= _kinds(page, self.words)


def _text(page: Page) -> Columns:
    texts, title = page.texts, page.layout.title.casefold()
    repeats = Counter(texts)
    firsts = {text: index for index, text in reversed(list(enumerate(texts)))}
    return {
        "length": page.lengths,
        "ending": np.array([_ENDINGS.get(text[-1:], 0) for text in texts]),
        "pauses": np.array([len(_PAUSES.findall(text)) for text in texts]),
        "digits": np.array([len(_DIGITS.findall(text[:80])) / (len(text[:80]) or 1) for text in texts]),
        "has_letters": np.array([bool(_LETTER.search(text)) for text in texts]),
        "has_date": np.array([len(text) < 100 and bool(_DATE.search(text)) for text in texts]),
        "capitals": np.array([text.isupper() * 2 + text.istitle() - text[:1].islower() for text in texts]),
        "repeats": np.array([repeats[text] if text else 0 for text in texts]),
        "is_repeat": np.array([bool(text) and firsts[text] < index for index, text in enumerate(texts)]),
        "of_title": np.array(
            [len(text) / len(title) if text and text.casefold() in title else 0 for text in texts]
        ),
    }


def _markup(page: Page, boxes: Ints) -> Columns:
    elements, styles = page.layout.elements, page.layout.styles
    links = page.inherited(np.array([_link_kind(e.url) if e.tag == "a" else 0 for e in elements]), np.maximum)
    sizes = np.array([style.size for style in styles])[page.styles[page.openers]]
    usual_size = np.bincount(np.rint(np.minimum(sizes, 200)).astype(int), page.lengths).argmax()
    looks = numbered([(style.font, style.size, style.colour) for style in styles])[page.styles[page.openers]]
    levels = np.array([_HEADINGS.get(element.tag, 0) for element in elements])
    return {
        "linked": page.share(np.minimum(links, 1)),
        "link_kind": links[page.openers],
        "heading": page.inherited(levels, np.maximum)[page.openers],
        "tag": np.array([_TAGS.get(elements[box].tag, 0) for box in boxes.tolist()]),
        "bold": page.share(np.array([style.weight >= 600 for style in styles])[page.styles]),
        "italic": page.share(np.array([style.italic for style in styles])[page.styles]),
        "size": sizes / max(int(usual_size), 1),
        "same_look": np.bincount(looks, page.lengths)[looks] / (page.lengths.sum() + 1),
        "runs": (page.last_runs - page.first_runs).astype(float),
        "box_pieces": page.sizes[boxes],
    }


def _pictures(page: Page) -> Columns:
    shown = [page.layout.elements[index] for index in page.openers[page.is_picture].tolist()]
    urls, sizes = Counter(e.url for e in shown), Counter(e.box[2:] for e in shown)
    names = ("width", "height", "aspect", "same_url", "same_size", "drawing")
    values = np.full((page.count, len(names)), -1.0)
    for index, e in zip(np.flatnonzero(page.is_picture), shown, strict=True):
        width, height = e.box[2:]
        is_drawing = e.tag == "svg" or "svg" in e.url
        values[index] = (
            width,
            height,
            width / max(height, 1),
            urls[e.url] * bool(e.url),
            sizes[e.box[2:]],
            is_drawing,
        )
    return dict(zip(names, values.T, strict=True))


def _kinds(page: Page, words: Words) -> Columns:
    """For each kind of name, the share of the page in the nearest element that has it, or -1."""
    shares = page.totals(page.lengths + 1) / (page.lengths + 1).sum()
    nearest = page.inherited(np.where(words.kinds[words.name_of], shares[:, None], 2), np.minimum)[
        page.openers
    ]
    return dict(zip((f"in_{kind}" for kind in KINDS), np.where(nearest > 1.5, -1, nearest).T, strict=True))


def _link_kind(url: str) -> int:
    """From 1: a button, a place on this page, a relative address, an absolute one."""
    if not url or url == "#" or url.startswith("javascript:"):
        return 1
    return 2 if url.startswith("#") else 4 if url.startswith("http") else 3

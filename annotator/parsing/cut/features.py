"""What can be seen of each piece before anything is decided.

Most training pages lack their style sheets, so these rest on text and markup, not on positions.
"""

import re
from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np

from annotator.learning.arrays import Floats, Ints
from annotator.parsing.cut.page import Page, nearby, shifted
from annotator.parsing.cut.words import KINDS, Words

Columns = dict[str, Floats]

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
        self.boxes = page.innermost(page.holders, is_box[[element.style for element in elements]])
        """The paragraph, cell or other box that each piece is in."""
        self.groups = _groups(page)
        """The elements around each piece: the three nearest with other pieces, then three by size."""
        self.look_alikes = _numbered(
            [(elements[box].tag, self.words.name_of[page.parents[box]], page.depths[box], picture)
             for box, picture in zip(self.boxes.tolist(), page.is_picture.tolist(), strict=True)]
        )  # fmt: skip
        """A number for each piece, shared by those that are marked up in the same way."""
        self.columns = _text(page) | _markup(page, self.boxes) | _pictures(page)
        self.columns |= _surroundings(page, self.columns, self.groups, self.look_alikes)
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
    style_of = np.array([element.style for element in elements])
    links = page.inherited(np.array([_link_kind(e.url) if e.tag == "a" else 0 for e in elements]), np.maximum)
    sizes = np.array([style.size for style in styles])[style_of[page.openers]]
    usual_size = np.bincount(np.rint(np.minimum(sizes, 200)).astype(int), page.lengths).argmax()
    looks = _numbered([(style.font, style.size, style.colour) for style in styles])[style_of[page.openers]]
    levels = np.array([_HEADINGS.get(element.tag, 0) for element in elements])
    return {
        "linked": page.share(np.minimum(links, 1)),
        "link_kind": links[page.openers],
        "heading": page.inherited(levels, np.maximum)[page.openers],
        "tag": np.array([_TAGS.get(elements[box].tag, 0) for box in boxes.tolist()]),
        "bold": page.share(np.array([style.weight >= 600 for style in styles])[style_of]),
        "italic": page.share(np.array([style.italic for style in styles])[style_of]),
        "size": sizes / max(int(usual_size), 1),
        "same_look": np.bincount(looks, page.lengths)[looks] / (page.lengths.sum() + 1),
        "runs": (page.last_runs - page.first_runs).astype(float),
        "box_pieces": (page.stops - page.firsts)[boxes],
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


def _surroundings(page: Page, own: Columns, groups: Sequence[Ints], look_alikes: Ints) -> Columns:
    lengths, places = page.lengths, np.arange(page.count)
    linked = lengths * own["linked"]
    prose = (lengths - linked) * ((own["pauses"] > 0) | (own["ending"] == 1)) * (lengths > 60)
    all_prose = prose.sum() + 1
    title = int(
        np.argmax(own["of_title"] * (own["of_title"] > 0.25) + (own["heading"] == 1) - own["linked"] / 2)
    )
    prose_before = np.cumsum(prose) - prose
    depths = page.depths[page.holders]
    alike = np.bincount(look_alikes)
    columns: Columns = {
        "place": places / page.count,
        "prose_before": prose_before / all_prose,
        "prose_after": 1 - (prose_before + prose) / all_prose,
        "from_title": (places - title).astype(float),
        "prose_from_title": prose_before - prose_before[title],
        "depth": depths - (depths * prose).sum() / all_prose,
        "page_prose": np.full(page.count, all_prose / (lengths.sum() + 1)),
        "alike": alike[look_alikes].astype(float),
        "alike_length": (np.bincount(look_alikes, lengths) / alike)[look_alikes],
        "alike_linked": (np.bincount(look_alikes, own["linked"]) / alike)[look_alikes],
        "alike_prose": np.bincount(look_alikes, prose)[look_alikes] / all_prose,
    }
    for by in (-2, -1, 1, 2):
        columns |= {f"{name}{by:+}": shifted(own[name], by) for name in ("length", "linked", "heading")}
    for before, after in ((5, -1), (-1, 5), (15, 15)):
        columns[f"prose{before},{after}"] = nearby(prose, before, after)
        columns[f"linked{before},{after}"] = nearby(linked, before, after) / (
            nearby(lengths, before, after) + 1
        )

    sizes, totals, proses = page.stops - page.firsts, page.totals(lengths) + 1, page.totals(prose)
    with_title = page.common_ancestors(page.holders, np.full(page.count, page.holders[title]))
    linked_shares, pictures = page.totals(linked) / totals, page.totals(page.is_picture) / sizes
    for level, group in enumerate([*groups, with_title]):
        columns |= {
            f"group{level}_pieces": sizes[group],
            f"group{level}_length": (totals / sizes)[group],
            f"group{level}_linked": linked_shares[group],
            f"group{level}_prose": (proses / totals)[group],
            f"group{level}_of_prose": proses[group] / all_prose,
            f"group{level}_pictures": pictures[group],
            f"group{level}_place": (places - page.firsts[group]) / sizes[group],
        }
    return columns


def _kinds(page: Page, words: Words) -> Columns:
    """For each kind of name, the share of the page in the nearest element that has it, or -1."""
    shares = page.totals(page.lengths + 1) / (page.lengths + 1).sum()
    nearest = page.inherited(np.where(words.kinds[words.name_of], shares[:, None], 2), np.minimum)[
        page.openers
    ]
    return dict(zip((f"in_{kind}" for kind in KINDS), np.where(nearest > 1.5, -1, nearest).T, strict=True))


def _groups(page: Page) -> list[Ints]:
    sizes, totals = page.stops - page.firsts, page.totals(page.lengths)
    # Wrappers around wrappers are one step.
    steps = page.parents[page.innermost(np.arange(len(sizes)), sizes < sizes[page.parents])]
    first = page.innermost(page.holders, sizes > 1)
    by_size = [page.innermost(first, totals >= share * totals[0]) for share in (0.03, 0.15, 0.4)]
    return [first, steps[first], steps[steps[first]], *by_size]


def _link_kind(url: str) -> int:
    if not url or url == "#" or url.startswith("javascript:"):
        return 1
    return 2 if url.startswith("#") else 4 if url.startswith("http") else 3


def _numbered(keys: Sequence[Hashable]) -> Ints:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])

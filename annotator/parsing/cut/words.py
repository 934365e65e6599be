"""What the words in class names and in the text say about whether something is main content."""

import re
from functools import lru_cache

import numpy as np

from annotator.learning.arrays import Floats, Ints
from annotator.learning.hashing import hashed
from annotator.parsing.cut.page import Flags, Page

# Words that authors everywhere use in tags, ids, classes and roles. What each kind is worth is learned.
FURNITURE = {
    "menu": "nav navbar navigation menu menubar submenu dropdown megamenu topbar toolbar tabs skip",
    "trail": "breadcrumb breadcrumbs crumbs pagination pager prev previous next",
    "header": "header masthead banner head",
    "footer": "footer foot contentinfo copyright legal bottom",
    "aside": "aside sidebar side complementary rail widget",
    "related": "related recommended recommend recommendations popular trending more similar recent latest",
    "share": "share sharing social follow like likes vote reactions",
    "comment": "comment comments respond reply replies disqus discussion review reviews",
    "promotion": "ad ads advert advertisement promo sponsor sponsored newsletter subscribe signup cta",
    "overlay": "cookie cookies consent modal popup dialog overlay tooltip drawer hidden sr",
    "form": "form search login filter filters facet label select fieldset cart",
    "button": "button btn",
}
KINDS = FURNITURE | {
    "meta": "meta byline author date time published bio",
    "tags": "tag tags category categories",
    "contents": "toc",
    "card": "card teaser item tile grid carousel slider",
    "main": "main",
    "article": "article",
    "content": "content entry post story prose markdown rich richtext description message",
    "title": "title headline heading subtitle",
    "figure": "figure figcaption caption gallery",
    "icon": "icon logo avatar emoji",
    "code": "pre code highlight",
    "list": "li dd dt",
    "table": "td th",
    "quotation": "blockquote",
}
_KIND_OF = {word: kind for kind, words in enumerate(KINDS.values()) for word in words.split()}
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_TEXT_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\W\d]+|\d+|\S")
_OPENING = 60


class Words:
    """A page's bags of hashed words. Elements with the same tag and names share one."""

    def __init__(self, page: Page) -> None:
        numbers: dict[tuple[str, str], int] = {}
        self.name_of = np.array(
            [
                # The classes of <body> describe the whole page: "has-sidebar" is no sidebar.
                numbers.setdefault((e.tag, "" if e.tag in ("html", "body") else e.names), len(numbers))
                for e in page.layout.elements
            ]
        )
        """For each element, its place in `names` and `kinds`."""
        read = [_read_name(*name) for name in numbers]
        self.names = [bag for bag, _ in read]
        self.kinds = np.array([kinds for _, kinds in read])
        self.texts = [_read_text(text[:_OPENING]) for text in page.texts]

    def has(self, kind: str) -> Flags:
        """For each element, whether its tag or names are of a kind."""
        found: Flags = self.kinds[self.name_of, list(KINDS).index(kind)] > 0
        return found


@lru_cache(maxsize=4096)
def _read_name(tag: str, names: str) -> tuple[Ints, Floats]:
    words = [word.lower() for word in _NAME_WORD.findall(names)]
    kinds = np.zeros(len(KINDS), dtype=np.float32)
    kinds[[_KIND_OF[word] for word in (tag, *words) if word in _KIND_OF]] = 1
    return hashed([f"<{tag}", *words, *(f".{name}" for name in names.lower().split())]), kinds


def _read_text(opening: str) -> Ints:
    words = ["0" if word.isdigit() else word for word in _TEXT_WORD.findall(opening.lower())]
    return hashed([*words, f"^{words[0]}"] if words else [])

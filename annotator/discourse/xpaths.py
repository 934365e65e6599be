"""XPaths as this project writes them: absolute, with a position on every step."""

import re
from collections.abc import Iterable

Step = tuple[str, int]
"""A tag, and the element's place among its parent's children with that tag, from 1."""

_STEP = re.compile(r"/(?:\*\[name\(\)='([^']+)'[^\]]*\]|([^/\[\]]+))(?:\[(\d{1,9})\d*\])?")
_PLAIN_TAG = re.compile(r"[a-z][a-z0-9_.-]*")
# A browser matches a bare name only against HTML elements, and reads a colon as a namespace prefix.
_NAME_TESTS = {
    "svg": "*[name()='svg']",
    "g": "*[name()='g']",
    "foreignobject": "*[name()='foreignobject' or name()='foreignObject']",
}


def join(steps: Iterable[Step]) -> str:
    """An XPath that finds the same element in lxml and in a browser."""
    return "".join(f"/{_name_test(tag)}[{place}]" for tag, place in steps)


def split(xpath: str) -> list[Step]:
    return [((odd or tag).lower(), int(place or 1)) for odd, tag, place in _STEP.findall(xpath)]


def _name_test(tag: str) -> str:
    return _NAME_TESTS.get(tag, tag) if _PLAIN_TAG.fullmatch(tag) else f"*[name()='{tag}']"

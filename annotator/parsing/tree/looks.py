"""How a block is marked up and drawn."""

import re
from collections import Counter
from functools import lru_cache
from math import nan

from msgspec import Struct

from annotator.discourse.blocks import Block
from annotator.discourse.layout import Layout, Run

_WITHIN = {
    "in_list": ("li",),
    "in_ordered": ("ol",),
    "in_table": ("table",),
    "in_table_head": ("thead", "th"),
    "in_quote": ("blockquote",),
    "in_code": ("pre", "code"),
    "in_figure": ("figure",),
    "in_caption": ("figcaption", "caption"),
    "in_term": ("dt", "summary"),
    "in_definition": ("dd",),
    "in_header": ("header",),
    "in_margin": ("footer", "aside", "nav"),
}
_NAMED = {
    "named_title": re.compile("title|head|question"),
    "named_meta": re.compile("meta|author|byline|date|time|source|info"),
    "named_caption": re.compile("caption|credit|desc"),
    "named_note": re.compile("note|admonition|callout|alert|warning|tip|quote"),
}


class Look(Struct, frozen=True):
    """The default stands for a block with no page."""

    size: float = nan
    bold: float = nan
    """The share of its text that is bold, and so for the next three."""
    italic: float = nan
    linked: float = nan
    underlined: float = nan
    lead_in: float = nan
    """Whether it starts in another style than most of it has."""
    centred: float = nan
    boxed: float = nan
    left: float = nan
    top: float = nan
    width: float = nan
    height: float = nan
    breaks: float = nan
    colour: str = ""
    background: str = ""
    font: str = ""
    names: str = ""


def steps_of(xpath: str) -> list[str]:
    return xpath.strip("/").split("/")


def tags_of(steps: list[str]) -> list[str]:
    return [step.partition("[")[0] for step in steps]


def shared_steps(first: list[str], second: list[str]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((depth for depth, (a, b) in pairs if a != b), min(len(first), len(second)))


def markup_features(steps: list[str], look: Look) -> dict[str, float]:
    ordinal = re.search(r"\[(\d{1,6})\]", steps[-1])
    return _markup(tuple(tags_of(steps)), look.names) | {"ordinal_in_dom": int(ordinal[1]) if ordinal else 1}


@lru_cache(256)
def _markup(tags: tuple[str, ...], names: str) -> dict[str, float]:
    """A page's blocks have few kinds of markup among them."""
    headings = [int(tag[1]) for tag in tags[-3:] if re.fullmatch("h[1-6]", tag)]
    return {
        "heading": 7 - headings[-1] if headings else 0,
        "paragraph": tags[-1] == "p",
        "division": tags[-1] in ("div", "section"),
        "ordinal_in_dom": 1,
        **{name: sum(tag in wanted for tag in tags) for name, wanted in _WITHIN.items()},
        **{name: bool(pattern.search(names)) for name, pattern in _NAMED.items()},
    }


def look_of(block: Block, layout: Layout | None) -> Look:
    runs = list(layout.runs_in(block.ranges)) if layout else []
    if not layout or not runs:
        return Look()
    runs = [run for run in runs if not layout.is_picture(run)] or runs
    sizes = [len(layout.stream[run.start : run.end].strip()) for run in runs]
    styles = [layout.styles[layout.elements[run.element].style] for run in runs]
    faces = [(style.size, style.weight, style.colour, style.italic) for style in styles]
    shares: Counter[object] = Counter()
    for face, size in zip(faces, sizes, strict=True):
        shares[face] += size
    main = max(range(len(runs)), key=lambda index: shares[faces[index]])

    def share(flags: list[bool]) -> float:
        return sum(size for size, flag in zip(sizes, flags, strict=True) if flag) / sum(sizes)

    holder = layout.line_holder(runs[main])
    around = [layout.styles[element.style] for element in layout.lineage(runs[main].element)]
    near = around[: len(around) - len(list(layout.lineage(holder))) + 3]
    left, top = (min(run.box[axis] for run in runs) for axis in (0, 1))
    right, bottom = (max(run.box[axis] + run.box[axis + 2] for run in runs) for axis in (0, 1))
    return Look(
        size=styles[main].size,
        bold=share([style.weight >= 600 for style in styles]),
        italic=share([style.italic for style in styles]),
        linked=share([_is_linked(run, layout) for run in runs]),
        underlined=share([style.underlined for style in styles]),
        lead_in=faces[0] != faces[main],
        centred="center" in styles[main].align,
        boxed=any(style.bordered for style in near),
        left=layout.elements[holder].box[0],
        top=top,
        width=right - left,
        height=bottom - top,
        breaks=runs[0].breaks,
        colour=styles[main].colour,
        background=next((style.background for style in around if style.background), ""),
        font=styles[main].font,
        names=re.sub(r"\d+", "", layout.elements[holder].names.lower()),
    )


def _is_linked(run: Run, layout: Layout) -> bool:
    return any(element.tag == "a" for element in layout.lineage(run.element))

"""A page's kept blocks as arrays. Position 0 is the dummy root, and the blocks count from 1."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from math import nan

import numpy as np

from annotator.discourse.blocks import Block, content_of
from annotator.discourse.layout import Layout
from annotator.learning.arrays import Floats, Ints
from annotator.learning.hashing import hashed
from annotator.parsing.tree import text
from annotator.parsing.tree.looks import Look, look_of, markup_features, shared_steps, steps_of, tags_of

SERIES = ("style", "role", "numbering", "start")
"""The kinds for which each block knows how far off its previous and next look-alikes are."""

_TOPIC_SIZE = 1024


class Page:
    """All that is known of the blocks before any model has read them.

    Each array has a row for the root, a row for each block, and a last row for what is past the end.
    """

    def __init__(self, blocks: Sequence[Block], layout: Layout | None) -> None:
        contents = [content_of(block, layout) for block in blocks]
        texts = ["" if content.picture else content.text for content in contents]
        folded = [text.fold(each) for each in texts]
        paths = [steps_of(content.xpath) for content in contents]
        looks = [look_of(block, layout) for block in blocks]
        rows = [
            {"picture": content.picture, **text.text_features(said, plain), **markup_features(path, look)}
            for content, said, plain, path, look in zip(contents, texts, folded, paths, looks, strict=True)
        ]
        own = dict(zip(rows[0], np.array([list(row.values()) for row in rows], dtype=float).T, strict=True))
        own |= _against_body(looks, own["length"])
        own |= _place(paths, own)
        kinds = _kinds(folded, paths, looks, own)
        own |= _among_alike(kinds, own)
        topics = _topics(folded)
        own |= _cohesion(topics)

        self.size = len(blocks)
        self.columns = dict(zip(own, _padded(np.array(list(own.values()))), strict=True))
        self.kinds = {name: np.concatenate([[-1], kind, [-2]]) for name, kind in kinds.items()}
        """For each way in which blocks can be alike, a number that those alike share."""
        self.topics = np.pad(topics, ((1, 1), (0, 0)))

    def table(self, names: Iterable[str]) -> Floats:
        return np.column_stack([self.columns[name] for name in names])


def _padded(columns: Floats) -> Floats:
    return np.pad(columns, ((0, 0), (1, 1)), constant_values=nan).astype(np.float32)


def _group_means(values: Floats, groups: Ints) -> Floats:
    """For each row, the mean over its group."""
    means: Floats = np.bincount(groups, values)[groups] / np.bincount(groups)[groups]
    return means


def _against_body(looks: list[Look], lengths: Floats) -> dict[str, Floats]:
    """Looks are taken against the page's own body text, so that they mean the same in any style sheet."""

    def column(name: str) -> Floats:
        return np.array([getattr(look, name) for look in looks], dtype=float)

    def usual(name: str) -> object:
        counts: Counter[object] = Counter()
        for look, length in zip(looks, lengths, strict=True):
            if look.font:
                counts[getattr(look, name)] += int(min(length, 300)) + 1
        return max(counts, key=counts.__getitem__, default=nan)

    body_size, body_left = np.array([usual("size"), usual("left")], dtype=float)
    body_size = max(body_size, 1)
    unknown = column("size") * 0
    gaps = (column("top")[1:] - (column("top") + column("height"))[:-1]) / body_size
    known_gaps = gaps[~np.isnan(gaps)]
    gaps -= np.median(known_gaps) if len(known_gaps) else 0
    found = {
        "size": column("size") / body_size,
        "indent": (column("left") - body_left) / body_size,
        "width": column("width") / body_size,
        "height": column("height") / body_size,
        "gap_above": np.append(nan, gaps),
        "gap_below": np.append(gaps, nan),
    }
    for name in ("bold", "italic", "linked", "underlined", "lead_in", "centred", "boxed", "breaks"):
        found[name] = column(name)
    for name in ("colour", "background", "font"):
        body = usual(name)
        found[f"odd_{name}"] = unknown + np.array([getattr(look, name) != body for look in looks])
    return found


def _place(paths: list[list[str]], own: dict[str, Floats]) -> dict[str, Floats]:
    count = len(paths)
    depth = np.array([len(path) for path in paths], dtype=float)
    shared = np.array([0, *(shared_steps(*pair) for pair in pairwise(paths))], dtype=float)
    usual = np.median(shared[1:]) if count > 1 else 0
    short = (own["length"] < 100) * (1 - own["picture"]) * (1 - own["full_stop"])
    stress = 4 * np.clip(own["size"] - 1, -0.3, 1) + own["bold"] + own["odd_colour"] / 2
    return {
        "position": np.arange(count, dtype=float),
        "to_end": np.arange(count, dtype=float)[::-1],
        "progress": np.cumsum(own["length"]) / max(own["length"].sum(), 1),
        "dom_depth": depth - usual,
        "dom_shared": shared - usual,
        "dom_opens": depth - shared,
        "dom_closes": depth - np.append(shared[1:], 0),
        "relative_length": own["length"] / (np.median(own["length"]) + 1),
        "prominence": (own["heading"] / 2 + np.nan_to_num(stress) + 0.5)
        * (0.3 + 0.7 * short)
        * (1 - own["picture"])
        + short * (own["numbered"] > 0) / 2,
    }


def _kinds(
    folded: list[str], paths: list[list[str]], looks: list[Look], own: dict[str, Floats]
) -> dict[str, Ints]:
    markup = [tuple(tags_of(path)) for path in paths]
    faces = [
        (str(look.size), look.bold > 0.7, look.colour, look.centred > 0, look.background) for look in looks
    ]
    numbers = [text.numbering(plain)[0] for plain in folded]
    shapes = list(zip(own["picture"], own["length"] < 100, own["colon"], own["full_stop"], strict=True))
    styles = list(zip(markup, faces, [look.lead_in > 0 for look in looks], strict=True))
    keys: dict[str, Sequence[Hashable]] = {
        "tag": [tags[-1] for tags in markup],
        "markup": markup,
        "face": faces,
        "style": styles,
        "names": [look.names for look in looks],
        "container": [tuple(path[:-1]) for path in paths],
        "element": [tuple(path) for path in paths],
        "numbering": numbers,
        "shape": shapes,
        "start": [tuple(text.words(plain[:30])[:2]) for plain in folded],
        "first": [plain[:1] for plain in folded],
        "last": [plain[-1:] for plain in folded],
        "role": list(zip(styles, numbers, [shape[:3] for shape in shapes], strict=True)),
    }
    return {name: _numbered(values) for name, values in keys.items()}


def _numbered(keys: Sequence[Hashable]) -> Ints:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _among_alike(kinds: dict[str, Ints], own: dict[str, Floats]) -> dict[str, Floats]:
    """A heading style is rare, spread out and short, whatever it looks like."""
    found: dict[str, Floats] = {}
    for name in SERIES:
        kind = kinds[name]
        order = np.argsort(kind, kind="stable")
        steps = np.where(np.diff(kind[order]) == 0, np.diff(order), nan)
        since, until = np.empty(len(kind)), np.empty(len(kind))
        since[order], until[order] = np.append(nan, steps), np.append(steps, nan)
        found |= {f"since_{name}": since, f"until_{name}": until}
        found[f"{name}_share"] = np.bincount(kind)[kind] / len(kind)
    for name in ("picture", "heading", "colon"):
        for way, near in (("after", np.append(0, own[name][:-1])), ("before", np.append(own[name][1:], 0))):
            found |= {f"{way}_{name}": near, f"role_{way}_{name}": _group_means(near, kinds["role"])}
    style = kinds["style"]
    found["style_length"] = _group_means(np.log1p(own["length"]), style)
    found["style_stops"] = _group_means(own["full_stop"], style)
    found["style_runs"] = _group_means((found["until_style"] == 1).astype(float), style)
    return found


def _topics(folded: list[str]) -> Floats:
    """A unit vector for each block, of its terms weighted by how rare they are on the page."""
    bags = [hashed(text.terms(plain)) for plain in folded]
    counts = np.bincount(np.concatenate(bags))
    topics = np.zeros((len(bags), _TOPIC_SIZE), dtype=np.float32)
    for topic, bag in zip(topics, bags, strict=True):
        weights = np.log((len(bags) + 1) / counts[bag])
        # A term that no other block has can match only by a collision, so it counts in the length alone.
        topic[bag % _TOPIC_SIZE] = weights * (counts[bag] > 1) / (np.linalg.norm(weights) + 1e-9)
    return topics


def _cohesion(topics: Floats) -> dict[str, Floats]:
    """How much each block, and the run that it starts, shares with the title and with the run before it."""
    padding = np.pad(topics, ((3, 3), (0, 0)))
    runs = padding[:-2] + padding[1:-1] + padding[2:]
    runs /= np.linalg.norm(runs, axis=1, keepdims=True) + 0.1
    behind, ahead, after = runs[:-4], runs[3:-1], runs[4:]
    pairs = {
        "title_overlap": (topics, topics[:1]),
        "title_overlap_ahead": (ahead, topics[:1]),
        "overlap_behind": (topics, behind),
        "overlap_after": (topics, after),
        "overlap_across": (ahead, behind),
    }
    return {name: 5 * (first * second).sum(axis=1) for name, (first, second) in pairs.items()}

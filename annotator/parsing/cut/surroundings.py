"""What can be seen around each piece: its neighbours, its containers and its place on the page."""

from collections.abc import Sequence

import numpy as np

from annotator.learning.arrays import Floats, Ints
from annotator.parsing.cut.page import Columns, Page, latest, nearby, numbered, shifted

SHORTEST_PROSE = 60


def groups_of(page: Page) -> list[Ints]:
    """The elements around each piece: the three nearest with other pieces in them, then three by size."""
    totals = page.totals(page.lengths)
    # Wrappers around wrappers are one step.
    steps = page.parents[page.innermost(np.arange(len(totals)), page.sizes < page.sizes[page.parents])]
    first = page.innermost(page.holders, page.sizes > 1)
    by_size = [page.innermost(first, totals >= share * totals[0]) for share in (0.03, 0.15, 0.4)]
    return [first, steps[first], steps[steps[first]], *by_size]


def surroundings(page: Page, own: Columns, groups: Sequence[Ints], look_alikes: Ints) -> Columns:
    is_prose = ((own["pauses"] > 0) | (own["ending"] == 1)) & (page.lengths > SHORTEST_PROSE)
    prose = page.lengths * (1 - own["linked"]) * is_prose
    likeness = own["of_title"] * (own["of_title"] > 0.25) + (own["heading"] == 1) - own["linked"] / 2
    title = int(np.argmax(likeness))
    with_title = page.common_ancestors(page.holders, np.full(page.count, page.holders[title]))
    return (
        _place(page, own, prose, title, with_title)
        | _neighbours(page, own, prose)
        | _look_alikes(page, own, prose, look_alikes)
        | _groups(page, own, prose, [*groups, with_title])
        | _item(page, own)
    )


def _place(page: Page, own: Columns, prose: Floats, title: int, with_title: Ints) -> Columns:
    places, depths = np.arange(page.count, dtype=float), page.depths[page.holders]
    before, all_prose, length = np.cumsum(prose) - prose, prose.sum() + 1, page.lengths.sum() + 1
    article = page.innermost(
        page.holders, np.array([e.tag in ("article", "main") for e in page.layout.elements])
    )
    holds_title = (page.firsts[article] <= title) & (title < page.stops[article])
    return {
        "place": places / page.count,
        "prose_before": before / all_prose,
        "prose_after": 1 - (before + prose) / all_prose,
        "from_title": places - title,
        "prose_from_title": before - before[title],
        "above_title": depths[title] - page.depths[with_title],
        "article": np.where(article > 0, 1.0 + holds_title, 0),
        "depth": depths - (depths * prose).sum() / all_prose,
        "page_length": np.full(page.count, length),
        "page_prose": np.full(page.count, all_prose / length),
        "page_linked": np.full(page.count, page.lengths @ own["linked"] / length),
    }


def _neighbours(page: Page, own: Columns, prose: Floats) -> Columns:
    columns = {f"heading_{name}": latest(own[name], own["heading"] > 0) for name in ("linked", "heading")}
    for by in (-2, -1, 1, 2):
        columns |= {f"{name}{by:+}": shifted(own[name], by) for name in ("length", "linked", "heading")}
    for reach in ((5, -1), (-1, 5), (15, 15)):
        columns[f"prose{reach}"] = nearby(prose, *reach)
        columns[f"linked{reach}"] = nearby(page.lengths * own["linked"], *reach) / (
            nearby(page.lengths, *reach) + 1
        )
    return columns


def _look_alikes(page: Page, own: Columns, prose: Floats, look_alikes: Ints) -> Columns:
    counts = np.bincount(look_alikes).astype(float)
    return {
        "alike": counts[look_alikes],
        "alike_length": (np.bincount(look_alikes, page.lengths) / counts)[look_alikes],
        "alike_linked": (np.bincount(look_alikes, own["linked"]) / counts)[look_alikes],
        "alike_prose": np.bincount(look_alikes, prose)[look_alikes] / (prose.sum() + 1),
    }


def _groups(page: Page, own: Columns, prose: Floats, groups: Sequence[Ints]) -> Columns:
    lengths, proses = page.totals(page.lengths) + 1, page.totals(prose)
    of_elements = {
        "pieces": page.sizes,
        "length": lengths / page.sizes,
        "linked": page.totals(page.lengths * own["linked"]) / lengths,
        "prose": proses / lengths,
        "of_prose": proses / (prose.sum() + 1),
        "pictures": page.totals(page.is_picture) / page.sizes,
        "linked_headings": page.totals((own["heading"] > 0) * own["linked"]) / page.sizes,
        "opening_linked": own["linked"][page.firsts],
    }
    columns: Columns = {}
    for level, group in enumerate(groups):
        columns |= {f"group{level}_{name}": values[group] for name, values in of_elements.items()}
        columns[f"group{level}_place"] = (np.arange(page.count) - page.firsts[group]) / page.sizes[group]
    return columns


def _item(page: Page, own: Columns) -> Columns:
    """The nearest element that is one of a series, as a teaser, a product or a forum post is."""
    series = numbered([(e.parent, e.tag, e.names.rpartition(" ")[2]) for e in page.layout.elements])
    twins = np.bincount(series)[series]
    item = page.innermost(page.holders, (twins >= 3) & (page.sizes > 1))
    of_elements = {
        "twins": twins,
        "pieces": page.sizes,
        "length": page.totals(page.lengths),
        "linked": page.totals(own["linked"]) / page.sizes,
        "linked_headings": page.totals((own["heading"] > 0) * own["linked"]),
        "pictures": page.totals(page.is_picture),
        "dates": page.totals(own["has_date"]),
    }
    return {f"item_{name}": np.where(item > 0, values[item], -1) for name, values in of_elements.items()}

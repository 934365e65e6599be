"""Features that rest on another model's scores: those of the words, then those of the first pass."""

import numpy as np

from annotator.learning.arrays import Floats
from annotator.learning.hashing import TokenModel
from annotator.parsing.cut.features import Features
from annotator.parsing.cut.page import Columns, latest, nearby, shifted
from annotator.parsing.cut.surroundings import SHORTEST_PROSE


def word_columns(features: Features, names: TokenModel, texts: TokenModel) -> Columns:
    page, words = features.page, features.words
    named = (names.predict(words.names)[:, 0] - names.means[0])[words.name_of]
    named[0] = 0
    said = texts.predict(words.texts)[:, 0] - texts.means[0]
    # What wraps most of the page tells none of its parts from another.
    local = named * (page.totals(page.lengths) < 0.8 * page.lengths.sum())
    return {
        "name": named[page.openers],
        "box_name": named[features.boxes],
        "group_name": named[features.groups[0]],
        "worst_name": page.inherited(local, np.minimum)[page.openers],
        "best_name": page.inherited(local, np.maximum)[page.openers],
        "all_names": page.inherited(local, np.add)[page.openers],
        "said": said,
        "said-1": shifted(said, -1),
        "said+1": shifted(said, 1),
        "heading_said": latest(said, features.columns["heading"] > 0),
        **{f"group{n}_said": (page.totals(said) / page.sizes)[features.groups[n]] for n in (0, 1, 3)},
        **{f"group{n}_opening": said[page.firsts[features.groups[n]]] for n in (0, 1, 3)},
    }


def context_columns(features: Features, chances: Floats) -> Columns:
    """How the first pass rated what is near each piece, what looks like it and what contains it."""
    page, places = features.page, np.arange(features.page.count)
    weights = np.minimum(page.lengths, 400) + 10
    mass = chances * weights
    whole = mass.sum() + 1e-6
    columns: Columns = {
        "chance": chances,
        "below_best": chances.max() - chances,
        "mass_before": (np.cumsum(mass) - mass) / whole,
        "mass_after": 1 - np.cumsum(mass) / whole,
        "page_mass": np.full(page.count, whole),
        **{f"chance{by:+}": shifted(chances, by) for by in (-2, -1, 1, 2)},
    }
    for before, after in ((3, -1), (-1, 3), (10, -1), (-1, 10)):
        columns[f"chance{before},{after}"] = nearby(mass, before, after) / (
            nearby(weights, before, after) + 1
        )

    is_sure, is_heading = (chances > 0.7) & (page.lengths > SHORTEST_PROSE), features.columns["heading"] > 0
    columns["since_sure"] = places - latest(places.astype(float), is_sure, -1000)
    columns["until_sure"] = places[::-1] - latest(places.astype(float), is_sure[::-1], -1000)[::-1]
    columns["heading_chance"] = latest(chances, is_heading)
    for name, sets in (("alike", features.look_alikes), ("section", np.cumsum(is_heading))):
        others = np.bincount(sets, mass)[sets] - mass
        columns[f"{name}_chance"] = (others + chances) / (np.bincount(sets, weights)[sets] - weights + 1)

    masses, totals = page.totals(mass), page.totals(weights)
    for level, group in enumerate(features.groups):
        columns[f"group{level}_chance"] = (masses[group] - mass + chances) / (totals[group] - weights + 1)
        columns[f"group{level}_mass"] = masses[group] / whole

    # The main container is the innermost element that best overlaps what the first pass would keep.
    main = len(masses) - 1 - int(np.argmax((masses / (totals + whole))[::-1]))
    shared = page.common_ancestors(page.holders, np.full(page.count, main))
    columns["before_main"] = page.firsts[main] - places
    columns["after_main"] = places - page.stops[main]
    columns["above_main"] = page.depths[main] - page.depths[shared]
    columns["below_main"] = page.depths[features.boxes] - page.depths[shared]
    columns["main_mass"] = np.full(page.count, masses[main] / whole)
    return columns


def matrix(*parts: Columns) -> Floats:
    return np.array([column for part in parts for column in part.values()], dtype=np.float32).T

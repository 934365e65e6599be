"""The report's engine, against cases worked by hand and against other libraries."""

import csv
import random
from itertools import combinations
from pathlib import Path

import pytest
from msgspec.structs import replace
from nltk.metrics.agreement import AnnotationTask
from sklearn.metrics import cohen_kappa_score
from support.trees import story, tree

from annotator.discourse.blocks import Content
from annotator.discourse.schema import WEBDP
from annotator.discourse.scores import tally
from annotator.formats import webdocs
from annotator.report.cells import ELSEWHERE, NONE
from annotator.report.comparison import Labelling, Pair
from annotator.report.corpus import corpus_of
from annotator.report.figures import figures
from annotator.report.files import files
from annotator.report.outlines import outline_of
from annotator.report.summary import Report

E, C, N, L = "Elaboration", "Caption", "Narration", "List"


def pairs_of(*pages):
    return [
        Pair(number, f"p{number}", *sides)
        for number, trees in enumerate(pages)
        for sides in combinations([Labelling(at, f"A{at}", outline_of(t)) for at, t in enumerate(trees)], 2)
    ]


def drawn(chance, size=20):
    """Few choices, so that two such trees share much by chance."""
    ends = [chance.choice([None, 0, max(0, at - 1)]) if at else None for at in range(size)]
    return tree(
        *((f"b{at}", end, None if end is None else chance.choice([E, E, C])) for at, end in enumerate(ends))
    )


def test_scores_are_those_of_the_plain_scorer_however_the_blocks_are_cut():
    chance, pages = random.Random(1), []
    for path in sorted(Path("sample_pages/second").iterdir()):
        pages.append((webdocs.read(path), webdocs.read(Path("sample_pages/train", path.name))))
    for _ in range(40):
        texts = ("a", " a", "b", "c", "")
        pages.append(
            [
                [
                    replace(b, content=Content(chance.choice(texts)))
                    for b in drawn(chance, chance.randrange(9))
                ]
                for _ in range(2)
            ]
        )
    assert Report(pairs_of(*pages)).total == figures([tally(*page) for page in pages], len(pages))


@pytest.mark.parametrize("people", [2, 3])
def test_kappa_and_alpha_are_those_of_scikit_learn_and_nltk(people):
    chance = random.Random(people)
    pages = [[drawn(chance) for _ in range(2 if number % 2 else people)] for number in range(8)]
    blocks = [
        (n, who, b) for n, trees in enumerate(pages) for who, blocks in enumerate(trees) for b in blocks
    ]
    answers = {
        "shared": [(who, (n, b.id, b.parent), b.parent_relation) for n, who, b in blocks if b.parent],
        "matched": [
            (who, (n, b.id), f"{b.parent and b.id - b.parent} {b.parent_relation}") for n, who, b in blocks
        ],
    }
    for found in Report(pairs_of(*pages)).corrected()[:2]:
        given = answers[found.covers]
        both = [(a[2], b[2]) for a, b in combinations(given, 2) if a[1] == b[1]]
        covered = {a[1][0] for a, b in combinations(given, 2) if a[1] == b[1]}
        assert (found.items, found.pages) == (len(both), len(covered))
        assert found.kappa == pytest.approx(cohen_kappa_score(*zip(*both, strict=True)), abs=1e-6)
        assert found.alpha == pytest.approx(AnnotationTask(given).alpha(), abs=1e-6)


def test_error_types_confusions_and_plots_worked_by_hand():
    start = [("a",), ("b", 0, E), ("c", 0, E, 1, "Break"), ("d", 2, E), ("e", 2, C, 3, L)]
    gold = tree(*start, *((text, 4, E) for text in "fghij"))
    other = tree(*start[:4], ("e", 2, E, 3, L), ("f",), ("g", 5, E), ("h", 0, E), ("i", 3, E), ("j", 1, E))
    report = Report(pairs_of((gold, other)))
    assert [(kind.count, kind.share) for kind in report.error_types()] == [(1, 20)] * 5
    for kind, text in zip(
        ("Dummy", "Sibling", "Ancestor", "Sibling of Parent", "Other"), "fghij", strict=True
    ):
        keys, codes = report.cells.facet("error")
        assert keys[codes[ord(text) - ord("a")]] == kind

    matrix = report.confusion("subordinating")
    assert {
        (row, column): count
        for row, counts in zip(matrix.rows, matrix.counts, strict=True)
        for column, count in zip(matrix.columns, counts, strict=True)
        if count
    } == {(E, E): 3, (C, E): 1, (NONE, NONE): 1, (E, NONE): 1, (E, ELSEWHERE): 4}
    scores = {row.relation: row.f1 for row in report.by_relation("subordinating")}
    assert (scores[E], scores[C], scores["Literature"]) == (100 * 2 * 3 / (8 + 8), 0, None)

    def points(by):
        return {at.key: at.score for at in report.plot("subordinating", by)[0].points if at.pages}

    assert points("distance") == {"1": 66.6667, "2": 66.6667, "3": 0, "4–5": 0}
    assert (points("length"), points("breaks")) == ({"1–20": 50}, {"40–59": 50})


def test_an_interval_resamples_whole_pages():
    same, other = (story(), story()), (story(), story(L))
    assert Report(pairs_of((story(), story(), story(L)))).whole().intervals == {}
    assert Report(pairs_of(same, other)).whole().intervals["coordinating_las"] == (66.6667, 100)
    # Of 100 pages, half lose a third of their score: 83.3 ± 1.96 × 33.3 × 0.05.
    bounds = Report(pairs_of(*[same, other] * 50)).whole().intervals
    assert bounds["coordinating_las"] == pytest.approx((80.1, 86.6), abs=0.5)
    assert bounds == Report(pairs_of(*[other] * 50, *[same] * 50)).whole().intervals


@pytest.mark.parametrize(
    ("pages", "score"),
    [([], None), ([([], [])], None), ([(tree(("a",)),) * 2, ([], [])], 100), ([([], story())], 0)],
)
def test_pages_with_next_to_nothing_give_a_score_or_none_and_never_nan(pages, score):
    report = Report(pairs_of(*pages))
    assert (report.total.overall.las, report.total.documents) == (score, len(pages))
    assert {(each.kappa, each.alpha) for each in report.corrected()} == {(None, None)}
    assert not any(b"nan" in body.lower() for body in files(pairs_of(*pages), WEBDP, "report").values())


def test_a_name_stays_text_in_a_spreadsheet():
    (pair,) = pairs_of((story(), story(L)))
    body = files([replace(pair, name="=1+1 网页")], WEBDP, "report")["report.csv"]
    assert body.startswith(b"\xef\xbb\xbf")
    rows = csv.DictReader(body.decode("utf-8-sig").splitlines())
    assert {row["name"] for row in rows if row["table"] == "page"} == {"'=1+1 网页"}


def test_corpus_statistics_worked_by_hand():
    page = tree(("Two words",), ("网页abc 篇章。", 0, E), ("نان تازه", 1, C), ("", 0, E, 1, N))
    corpus = corpus_of([outline_of(page), outline_of([]), outline_of(tree(("one",)))], WEBDP)
    assert +corpus.counts == {"pages": 3, "blocks": 5, "roots": 2}
    assert {name: (spread.mean, spread.most) for name, spread in corpus.spreads.items()} == {
        "page_blocks": (1.6667, 4),
        "page_tokens": (3.3333, 9),
        "block_tokens": (2, 5),
        "distance": (1.6667, 3),
        "depth": (0.8, 2),
    }
    assert corpus.relations == {"subordinating": {E: 2, C: 1}, "coordinating": {N: 1}}

"""What a project's corpus holds, over the tree that stands for each page."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, islice
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.campaign.measuring import indexing
from annotator.campaign.pages import of_project
from annotator.discourse.schema import Schema
from annotator.report.comparison import Comparison, Labelling, Pair, labels_of
from annotator.report.corpus import Corpus, corpus_of
from annotator.report.figures import percentage
from annotator.report.outlines import EDGES, Outline
from annotator.report.sheets import as_csv
from annotator.store.models import Annotation, Page, Project
from annotator.store.models.derived import StoredOutline

_PAGES_AT_ONCE = 200
_SPLITS = ("train", "dev", "test", "")


class Statistics(NamedTuple):
    whole: Corpus
    splits: dict[str, Corpus]
    """Pages that are in no split are under the empty name."""
    labels: dict[str, list[str]]
    disputed: int
    """Pages that are left out, as people differ on them and they have no gold."""


def measure(session: Session, project_id: int) -> Statistics:
    schema = session.get_one(Project, project_id).schema
    whole, splits, disputed = Corpus(), defaultdict[str, Corpus](Corpus), 0
    found = _candidates(session, project_id)
    while batch := list(islice(found, _PAGES_AT_ONCE)):
        differing = _differing([trees for _, trees in batch], schema)
        disputed += len(differing)
        for split in {split for split, _ in batch}:
            trees = [
                trees[0] for at, (own, trees) in enumerate(batch) if own == split and at not in differing
            ]
            if trees:
                part = corpus_of(trees, schema)
                whole.add(part)
                splits[split].add(part)
    labels = {edge: labels_of(schema, edge, list(whole.relations[edge])) for edge in EDGES}
    return Statistics(whole, {name: splits[name] for name in _SPLITS if name in splits}, labels, disputed)


def as_table(found: Statistics) -> bytes:
    """One figure a row."""
    rows: list[tuple[object, ...]] = [("split", "table", "name", "count", "percent", "mean", "max")]
    for split, corpus in {"all": found.whole, **found.splits}.items():
        for name in ("pages", "blocks", "pictures", "roots"):
            count = corpus.counts[name]
            share = percentage(count, corpus.counts["blocks"]) if name in ("pictures", "roots") else None
            rows.append((split, "size", name, count, share, None, None))
        rows += [(split, "size", name, s.count, None, s.mean, s.most) for name, s in corpus.spreads.items()]
        for edge, uses in corpus.relations.items():
            for name in found.labels[edge]:
                rows.append((split, edge, name, uses[name], percentage(uses[name], uses.total()), None, None))
    return as_csv(rows)


def _candidates(session: Session, project_id: int) -> Iterator[tuple[str, list[Outline]]]:
    """Each page's split, and its gold or else all its submissions."""
    query = (
        select(
            Page.id, Page.split, Annotation.kind, StoredOutline.outline, Annotation.id, Annotation.submitted
        )
        .join_from(Page, Annotation)
        .outerjoin(StoredOutline, indexing.is_of(StoredOutline, Annotation.submitted))
        .where(of_project(project_id), Annotation.layer == "blocks", Annotation.kind.in_(("work", "gold")))
        .where(Annotation.submitted.is_not(None))
        .order_by(Page.id)
    )
    for (_, split), group in groupby(session.connection().execute(query), key=lambda row: row[:2]):
        rows: list[Any] = list(group)
        standing = [row for row in rows if row[2] == "gold"] or rows
        yield split or "", [indexing.outline(session, *row[3:]) for row in standing]


def _differing(pages: list[list[Outline]], schema: Schema) -> set[int]:
    pairs = [
        Pair(at, "", Labelling(0, "", first), Labelling(1, "", other))
        for at, (first, *others) in enumerate(pages)
        for other in others
    ]
    compared = Comparison(pairs, schema)
    return {pairs[at].page for at in set(compared.pair[~compared.agrees["overall_las"]].tolist())}

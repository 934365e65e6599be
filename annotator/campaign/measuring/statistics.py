"""What a project's corpus holds, over the tree that stands for each page."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.campaign.measuring import indexing
from annotator.campaign.pages import of_project
from annotator.discourse.relabelling import renames
from annotator.report.comparison import labels_of
from annotator.report.corpus import Corpus, corpus_of
from annotator.report.figures import percentage
from annotator.report.outlines import EDGES, Outline, digest_of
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
    damaged: list[str]
    """The names of the pages that are left out, as a tree cannot be read."""


def measure(session: Session, project_id: int) -> Statistics:
    schema = session.get_one(Project, project_id).schema
    whole, splits, disputed, damaged = Corpus(), defaultdict[str, Corpus](Corpus), 0, list[str]()
    names, waiting = renames(schema), defaultdict[str, list[Outline]](list)

    def count(split: str) -> None:
        part = corpus_of(waiting.pop(split), schema)
        whole.add(part)
        splits[split].add(part)

    for name, split, found in _candidates(session, project_id):
        trees = [tree for tree in found if tree]
        if len(trees) < len(found):
            damaged.append(name)
        elif len(trees) > 1 and len({digest_of(tree, names) for tree in trees}) > 1:
            disputed += 1
        else:
            waiting[split].append(trees[0])
            if len(waiting[split]) == _PAGES_AT_ONCE:
                count(split)
    for split in list(waiting):
        count(split)
    labels = {edge: labels_of(schema, edge, list(whole.relations[edge])) for edge in EDGES}
    in_order = {name: splits[name] for name in _SPLITS if name in splits}
    return Statistics(whole, in_order, labels, disputed, damaged)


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


def _candidates(session: Session, project_id: int) -> Iterator[tuple[str, str, list[Outline | None]]]:
    """Each page's name and split, and its gold or else all its submissions."""
    tree = StoredOutline.outline, Annotation.id, Annotation.submitted
    query = (
        select(Page.id, Page.name, Page.split, Annotation.kind, *tree)
        .join_from(Page, Annotation)
        .outerjoin(StoredOutline, indexing.is_of(StoredOutline, Annotation.submitted))
        .where(of_project(project_id), Annotation.layer == "blocks", Annotation.kind.in_(("work", "gold")))
        .where(Annotation.submitted.is_not(None))
        .order_by(Page.id)
    )
    for (_, name, split), group in groupby(session.connection().execute(query), key=lambda row: row[:3]):
        rows: list[Any] = list(group)
        standing = [row for row in rows if row[3] == "gold"] or rows
        yield name, split or "", [indexing.outline(session, *row[4:]) for row in standing]

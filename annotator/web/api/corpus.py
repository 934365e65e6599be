"""What the corpus holds: statistics, search and personal data."""

from typing import Annotated

from flask import Blueprint, Response, make_response
from msgspec import Struct

from annotator.campaign.exchange import privacy
from annotator.campaign.measuring import looking
from annotator.discourse.errors import InputError
from annotator.report.corpus import Corpus, Spread
from annotator.report.finding import Query
from annotator.web import statistics
from annotator.web.api.answers import Answer, answer
from annotator.web.api.paging import Paged, Paging, stretched
from annotator.web.calls import PROJECT, call
from annotator.web.context import here, reader, workspace

views = Blueprint("corpus", __name__, url_prefix=PROJECT)


class Counts(Struct):
    counts: dict[str, int]
    spreads: dict[str, Spread]
    relations: dict[str, dict[str, int]]


class Statistics(Struct):
    whole: Counts
    splits: dict[str, Counts]
    disputed: int
    """Pages that are left out, as their submissions differ."""
    damaged: list[str]


class Hit(Struct):
    page_id: int
    title: str
    answer: Answer
    authors: list[int | str]
    """Whose labellings have it: people's ids, or `gold`. Empty on a page that nobody has submitted."""


class Hits(Paged[Hit]):
    unread: int
    """Pages that cannot be searched yet. Each search reads some more."""


class _Reach(Struct):
    left_out: bool = False
    """Look in left-out blocks too."""


@views.get("/statistics")
@call
def measure() -> Statistics:
    """Count the corpus, whole and by split."""
    found = looking.corpus(workspace(), here().project.id)
    splits = {name: _counts(corpus) for name, corpus in found.splits.items()}
    return Statistics(_counts(found.whole), splits, found.disputed, found.damaged)


@views.get("/statistics.csv")
@call
def download() -> Annotated[Response, "text/csv"]:
    """Download the statistics as a table."""
    return make_response(statistics.download())


@views.get("/search")
@call
def search(query: Query, paging: Paging) -> Hits:
    """Find blocks by text and by structure. An annotator finds only their own labels."""
    if query == Query():
        raise InputError("Give something to search for.")
    after = int(paging.key[:10]) if paging.key.isdecimal() else 0
    results, unread = looking.find(workspace(), here().project, here().user.id, here().role, query, after)
    hits = [
        Hit(page.id, page.title, answer(hit.answer), [each.author for each in hit.sources if each.author])
        for page, found in results.pages
        for hit in found
    ]
    shown = stretched(paging, hits, str(results.after) if results.after else None)
    return Hits(shown.items, shown.next, shown.total, unread)


@views.get("/personal-data")
@call
def personal(reach: _Reach, paging: Paging) -> Paged[privacy.Find]:
    """List what looks like personal data in submissions and gold."""
    found = privacy.stretch(reader(), here().project.id, left_out=reach.left_out, after=paging.key)
    return stretched(paging, found.finds, found.more_after)


def _counts(corpus: Corpus) -> Counts:
    return Counts(corpus.counts, corpus.spreads, dict(corpus.relations))

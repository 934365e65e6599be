"""Visiting saved pages, URLs and sitemaps, and finding where a crawl goes next."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from annotator.capture import crawl, sitemaps, sources
from annotator.capture.answers import NotAPageError
from annotator.capture.browser import Browser
from annotator.capture.crawl import Robots, Scope, Target
from annotator.capture.sitemaps import Sitemap
from annotator.capture.snapshot import Snapshot
from annotator.capture.sources import Source
from annotator.capture.urls import page_address, site_of
from annotator.discourse.errors import InputError
from annotator.discourse.wording import counted
from annotator.pipeline.batches import Outcome, each
from annotator.pipeline.inputs import Input, SavedSitemap
from annotator.pipeline.pages import ParsedPage, capture, parse_snapshot

if TYPE_CHECKING:
    from annotator.parsing.tree import Parser

_MOST_SITEMAPS = 500


class Wishes(Struct, frozen=True):
    """What a person chose for a batch."""

    scope: Scope = Scope()
    keep_notices: bool = False


class Haul(NamedTuple):
    result: ParsedPage | Outcome
    found: Sequence[Target] = ()
    notes: Sequence[Outcome] = ()
    """On what it leads to but is not visited. Several pages may give the same note."""


@dataclass
class Gatherer:
    browser: Browser
    robots: Robots
    parser: Callable[[], "Parser"]
    """It is asked for at the first page, so that it loads while the browser starts."""
    wishes: Wishes
    stored: Callable[[str], tuple[Outcome, bytes] | None] = lambda _: None
    """For a URL that need not be fetched again: why, and its snapshot."""

    def gather_all(self, inputs: Iterable[Input]) -> Iterator[ParsedPage | Outcome]:
        """Each input, then what they lead to, nearest first."""
        wave = list(inputs)
        seen = {item.url for item in wave if isinstance(item, Target)}
        pages, told = len(seen), set[Outcome]()
        while wave:
            following: list[Input] = []
            for item, haul in zip(wave, each(self.gather, wave), strict=True):
                assert isinstance(haul, Haul)
                yield haul.result
                pages -= isinstance(item, Target) and _is_listing(haul)
                admitted, notes = self.admit(haul, seen, pages)
                seen.update(target.url for target in admitted)
                pages += len(admitted)
                following += admitted
                yield from (note for note in notes if note not in told)
                told.update(notes)
            wave = following

    def admit(self, haul: Haul, seen: set[str], pages: int) -> tuple[list[Target], list[Outcome]]:
        """The new targets that fit in a batch that has so many pages already, and all that is to be said."""
        new, limit = [target for target in haul.found if target.url not in seen], self.wishes.scope.max_pages
        room = max(0, limit - pages)
        full = Outcome("noted", f"There are more pages than the limit of {limit:,}, and the rest are left.")
        return new[:room], [*haul.notes, *([full] if len(new) > room else [])]

    def gather(self, item: Input) -> Haul:
        """It raises no InputError: a failure is an outcome."""
        if isinstance(item, Outcome):
            return Haul(item)
        try:
            if isinstance(item, Source):
                return Haul(self._parse(item, capture(self.browser, item)))
            if isinstance(item, SavedSitemap):
                return self._list(item.label, item.sitemap, "")
            return self._visit(item)
        except InputError as error:
            return Haul(Outcome("failed", f"{item.label}: {error}"))

    def _visit(self, target: Target) -> Haul:
        source = sources.from_url(target.url)
        if stored := self.stored(url := page_address(target.url)):
            return self._onwards(stored[0], stored[1], url, target)
        try:
            snapshot = self.browser.capture(source)
        except NotAPageError as error:
            if target.site:
                return Haul(Outcome("skipped", f"{target.url}: skipped, as {error}"))
            if not sitemaps.may_be_one(target.url, error.media_type):
                raise
            return self._list(target.url, sitemaps.parse(self.browser.fetch(target.url).body), site_of(url))
        if target.site and not self._permits(Target(snapshot.url, target.site)):
            return Haul(
                Outcome("skipped", f"{target.url}: skipped, as it leads out of bounds, to {snapshot.url}")
            )
        result: ParsedPage | Outcome
        try:
            result = self._parse(source, snapshot)
        except InputError as error:
            # A page that is no use itself may still lead to some.
            result = Outcome("failed", f"{target.url}: {error}")
        return self._onwards(result, snapshot.html.encode(), snapshot.url, target)

    def _parse(self, source: Source, snapshot: Snapshot) -> ParsedPage:
        return parse_snapshot(source, snapshot, self.parser(), keep_notices=self.wishes.keep_notices)

    def _onwards(self, result: ParsedPage | Outcome, html: bytes, url: str, target: Target) -> Haul:
        links = crawl.links(html, url, target) if target.depth < self.wishes.scope.depth else []
        return Haul(result, *self._sift(links))

    def _list(self, label: str, sitemap: Sitemap, site: str) -> Haul:
        """A sitemap's pages. An index's sitemaps are read only until there are more than can be used."""
        found: dict[Target, None] = {}
        notes: list[Outcome] = []
        listed = 0
        for entries in self._page_lists(sitemap, site, set(), notes):
            allowed, forbidden = self._sift(entries)
            found.update(dict.fromkeys(allowed))
            notes += forbidden
            listed += len(entries)
            if len(found) > self.wishes.scope.max_pages:
                break
        summary = (
            f"{label}: a sitemap of {counted(listed, 'page')}, of which {len(found):,} are within bounds"
        )
        return Haul(Outcome("noted", summary), [*found], notes)

    def _page_lists(
        self, sitemap: Sitemap, site: str, read: set[str], notes: list[Outcome]
    ) -> Iterator[list[Target]]:
        entries = crawl.listed(sitemap.urls, site)
        if not sitemap.is_index:
            yield entries
            return
        for entry in entries:
            if not self.wishes.scope.has_site_of(entry):
                notes.append(Outcome("skipped", f"{entry.url}: skipped, as it is on another site"))
            elif entry.url not in read and len(read) < _MOST_SITEMAPS:
                read.add(entry.url)
                try:
                    inner = sitemaps.parse(self.browser.fetch(entry.url).body)
                    yield from self._page_lists(inner, entry.site, read, notes)
                except InputError as error:
                    notes.append(Outcome("failed", f"{entry.url}: {error}"))

    def _sift(self, targets: Iterable[Target]) -> tuple[list[Target], list[Outcome]]:
        covered = list(filter(self.wishes.scope.covers, targets))
        refusals = {target: self.robots.refusal(target.url) for target in covered}
        notes = [
            Outcome("skipped", f"{target.url}: skipped, as {why}") for target, why in refusals.items() if why
        ]
        return [target for target in covered if not refusals[target]], notes[: self.wishes.scope.max_pages]

    def _permits(self, target: Target) -> bool:
        return self.wishes.scope.covers(target) and not self.robots.refusal(target.url)


def _is_listing(haul: Haul) -> bool:
    """A sitemap is not a page, so it takes none of a batch's room."""
    return isinstance(haul.result, Outcome) and haul.result.state == "noted"

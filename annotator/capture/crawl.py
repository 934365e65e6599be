"""Which pages a crawl or a sitemap leads on to. As in wget, robots.txt governs those, and only those."""

import re
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING
from urllib.parse import urljoin, urlsplit

from msgspec import Struct

from annotator.capture.answers import StatusError
from annotator.capture.browser import ROBOT_NAME, Browser
from annotator.capture.urls import host_of, page_address, site_of
from annotator.discourse.errors import InputError

if TYPE_CHECKING:
    from protego import Protego

_NOT_A_PAGE = re.compile(
    r"\.(pdf|zip|t?gz|rar|7z|exe|dmg|apk|docx?|xlsx?|pptx?|jpe?g|png|gif|webp|svg|ico|mp[34]|mov|css|xml)$",
    re.IGNORECASE,
)


class Target(Struct, frozen=True):
    """A URL to visit."""

    url: str
    site: str = ""
    """The site that its crawl started on. Empty for a URL that a person asked for."""
    depth: int = 0
    """How many links were followed to it."""

    @property
    def label(self) -> str:
        return self.url


class Scope(Struct, frozen=True):
    depth: int = 0
    max_pages: int = 500
    sites: tuple[str, ...] = ()
    """Besides the one that the crawl starts on. Each takes in its subdomains."""
    pattern: str = ""
    """Text that a page's URL must hold, in which `*` stands for anything."""

    def covers(self, target: Target) -> bool:
        literal = re.sub(r"([\[?])", r"[\1]", self.pattern)
        return self.has_site_of(target) and fnmatchcase(target.url, f"*{literal}*")

    def has_site_of(self, target: Target) -> bool:
        site = site_of(target.url)
        return site == target.site or any(f".{site}".endswith(f".{other}") for other in self.sites)


class Robots:
    """Each site's robots.txt, fetched once. Any thread can ask."""

    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._rules: dict[str, Protego | InputError] = {}
        self._locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def refusal(self, url: str) -> str | None:
        """Why a crawl must leave a URL alone, if it must."""
        address = urljoin(url, "/robots.txt")
        with self._locks[address]:
            if address not in self._rules:
                self._rules[address] = self._fetch(address)
        rules = self._rules[address]
        if isinstance(rules, InputError):
            return f"robots.txt could not be read ({rules})"
        return None if rules.can_fetch(url, ROBOT_NAME) else "robots.txt forbids it"

    def _fetch(self, address: str) -> "Protego | InputError":
        """By RFC 9309, a file that is not there allows everything, and a server that fails allows nothing."""
        from protego import Protego

        try:
            rules = Protego.parse(
                self._browser.fetch(address).body[: 2**19].decode("utf-8-sig", errors="replace")
            )
        except InputError as error:
            is_absent = isinstance(error, StatusError) and error.status < 500 and error.retry_after is None
            return Protego.parse("") if is_absent else error
        self._browser.slow_to(host_of(address), rules.crawl_delay(ROBOT_NAME) or 0)
        return rules


def links(html: bytes, url: str, origin: Target) -> list[Target]:
    """The links in the snapshot of a target, which turned out to be at a URL."""
    import lxml.html

    anchors = lxml.html.fromstring(html, parser=lxml.html.HTMLParser(huge_tree=True)).iter("a")
    hrefs = (a.get("href", "") for a in anchors if "nofollow" not in a.get("rel", "").lower())
    pages = (link for link in _addresses(hrefs, url) if not _NOT_A_PAGE.search(urlsplit(link).path))
    return [Target(link, origin.site or site_of(url), origin.depth + 1) for link in pages if link != url]


def listed(entries: Iterable[str], site: str) -> list[Target]:
    """A sitemap's entries. One that came as a file has no site of its own, so its first entry's counts."""
    urls = _addresses(entries, "")
    return [Target(url, site or site_of(urls[0])) for url in urls]


def _addresses(given: Iterable[str], base: str) -> list[str]:
    def valid() -> Iterator[str]:
        for href in given:
            with suppress(InputError, ValueError):
                host_of(url := page_address(urljoin(base, href)))
                yield url

    return list(dict.fromkeys(valid()))

"""Chromium and its tabs. It starts at the first capture, and again if it has crashed."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version
from typing import TypeVar

from playwright.async_api import Browser, Playwright, async_playwright
from playwright.async_api import Error as BrowserError

from annotator.capture import chromium, limits
from annotator.capture.answers import StatusError
from annotator.capture.freezing import FrozenPage, freeze, measure
from annotator.capture.guard import Network
from annotator.capture.live import Visit
from annotator.capture.loading import Loader
from annotator.capture.pace import Pace
from annotator.capture.snapshot import Snapshot
from annotator.capture.sources import Resource, Source
from annotator.capture.tab import SCRIPTS, Tab
from annotator.discourse.errors import InputError

_MEASURING = ""
"""In place of a site, for the tabs that load frozen copies."""
_ATTEMPTS = 3
T = TypeVar("T")


class Tabs:
    def __init__(self, network: Network, pace: Pace, robot_name: str) -> None:
        self._network = network
        self._pace = pace
        self._robot_name = robot_name
        self._starting = asyncio.Lock()
        self._playwright: Playwright | None = None
        self._chromium: Browser | None = None
        self._idle: list[tuple[str, Tab]] = []
        """Opening a tab costs more than loading a page, so a tab is kept for its site's next page."""

    async def capture(self, source: Source, *, scripts: bool) -> Snapshot:
        async def freeze_in(tab: Tab) -> FrozenPage:
            visit = Visit(tab, Loader(tab, source, scripts=scripts))
            await visit.load()
            frozen = await freeze(visit)
            await visit.leave()
            return frozen

        frozen = await self._politely(source, freeze_in)
        async with self._tab(_MEASURING) as tab:
            return await self._in_time(measure(tab, frozen))

    async def fetch(self, source: Source) -> Resource:
        async def fetch_in(tab: Tab) -> Resource:
            loader = Loader(tab, source, as_page=False)
            await loader.open()
            assert loader.document
            return loader.document

        return await self._politely(source, fetch_in)

    async def close(self) -> None:
        self._forget_idle()
        # Ctrl+C reaches Playwright's process too, which may be gone by now.
        with suppress(Exception):
            if self._chromium:
                await self._chromium.close()
        if self._playwright:
            await self._playwright.stop()

    async def _politely(self, source: Source, work: Callable[[Tab], Awaitable[T]]) -> T:
        """Do work in a tab of the source's site, when its host is free, and again if the host is busy."""
        is_paced, attempts = source.is_live and not self._network.offline, 0
        while True:
            await self._pace.wait(source.site)
            try:
                async with self._tab(source.site) as tab:
                    # Opening the tab took time, in which another page may have gone first.
                    if not is_paced or self._pace.take_turn(source.site):
                        return await self._in_time(work(tab))
            except StatusError as error:
                if error.retry_after is not None:
                    self._pace.hold(source.site, error.retry_after)
                if error.retry_after is None or (attempts := attempts + 1) == _ATTEMPTS:
                    raise

    async def _in_time(self, work: Awaitable[T]) -> T:
        try:
            return await asyncio.wait_for(work, limits.SECONDS)
        except TimeoutError:
            raise InputError(f"the page did not finish loading in {limits.SECONDS:g} seconds") from None

    @asynccontextmanager
    async def _tab(self, site: str) -> AsyncIterator[Tab]:
        tab = None
        try:
            browser = await self._running()
            if idle := next((entry for entry in self._idle if entry[0] == site), None):
                self._idle.remove(idle)
            tab = idle[1] if idle else await self._open(browser, site)
            yield tab
            if not tab.is_stuck:
                self._idle.append((site, tab))
                tab = self._idle.pop(0)[1] if len(self._idle) > 2 * limits.TABS else None
        except BrowserError as error:
            raise InputError(f"the browser failed ({error.message.splitlines()[0]})") from error
        finally:
            if tab:
                await tab.close()

    async def _open(self, browser: Browser, site: str) -> Tab:
        agent = (
            f"Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{browser.version} Safari/537.36 "
            f"{self._robot_name}/{version('webdp-annotator')}"
        )
        if site == _MEASURING:
            return await Tab.open(browser, Network(offline=True), agent)
        tab = await Tab.open(browser, self._network, agent)
        await tab.page.add_init_script(path=SCRIPTS / "watch.js")
        return tab

    async def _running(self) -> Browser:
        async with self._starting:
            if self._chromium is None or not self._chromium.is_connected():
                self._forget_idle()
                self._playwright = self._playwright or await async_playwright().start()
                kind = self._playwright.chromium
                self._chromium = await kind.launch(**chromium.launch_options(kind.executable_path))
            return self._chromium

    def _forget_idle(self) -> None:
        while self._idle:
            self._idle.pop()[1].guard.close()

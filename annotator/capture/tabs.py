"""Chromium and its tabs. It starts at the first capture, and again if it has crashed."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version

from playwright.async_api import Browser, Playwright, async_playwright
from playwright.async_api import Error as BrowserError

from annotator.capture import chromium, limits
from annotator.capture.freezing import freeze, measure
from annotator.capture.guard import Network
from annotator.capture.live import Visit
from annotator.capture.snapshot import Snapshot
from annotator.capture.sources import Source
from annotator.capture.tab import SCRIPTS, Tab
from annotator.discourse.errors import InputError

_MEASURING = ""
"""In place of a site, for the tabs that load frozen copies."""


class Tabs:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._starting = asyncio.Lock()
        self._playwright: Playwright | None = None
        self._chromium: Browser | None = None
        self._idle: list[tuple[str, Tab]] = []
        """Opening a tab costs more than loading a page, so a tab is kept for its site's next page."""
        self._captures: set[asyncio.Task[Snapshot]] = set()

    async def capture(self, source: Source) -> Snapshot:
        task = asyncio.create_task(self._capture(source))
        self._captures.add(task)
        task.add_done_callback(self._captures.discard)
        try:
            return await asyncio.wait_for(task, limits.SECONDS)
        except TimeoutError:
            raise InputError(f"the page did not finish loading in {limits.SECONDS:g} seconds") from None
        except BrowserError as error:
            raise InputError(f"the browser failed ({error.message.splitlines()[0]})") from error

    async def close(self) -> None:
        for task in self._captures:
            task.cancel()
        await asyncio.gather(*self._captures, return_exceptions=True)
        self._forget_idle()
        # Ctrl+C reaches Playwright's process too, which may be gone by now.
        with suppress(Exception):
            if self._chromium:
                await self._chromium.close()
        if self._playwright:
            await self._playwright.stop()

    async def _capture(self, source: Source) -> Snapshot:
        async with self._tab(source.site) as tab:
            visit = Visit(tab, source)
            await visit.load()
            frozen = await freeze(visit)
            await visit.leave()
        async with self._tab(_MEASURING) as tab:
            return await measure(tab, frozen)

    @asynccontextmanager
    async def _tab(self, site: str) -> AsyncIterator[Tab]:
        browser = await self._running()
        if idle := next((entry for entry in self._idle if entry[0] == site), None):
            self._idle.remove(idle)
        tab = idle[1] if idle else await self._open(browser, site)
        try:
            yield tab
        except BaseException:
            await tab.close()
            raise
        self._idle.append((site, tab))
        if len(self._idle) > 2 * limits.TABS:
            await self._idle.pop(0)[1].close()

    async def _open(self, browser: Browser, site: str) -> Tab:
        agent = (
            f"Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{browser.version} Safari/537.36 "
            f"webdp-annotator/{version('webdp-annotator')}"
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

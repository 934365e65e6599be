"""The capturing browser. Playwright runs in a thread of its own, so that any thread can call this."""

import asyncio
import threading
from collections.abc import Coroutine
from contextlib import suppress
from importlib.metadata import version
from typing import Self, TypeVar

from playwright import async_api
from playwright.async_api import Error as BrowserError

from annotator.capture import chromium, limits
from annotator.capture.freezing import freeze, measure
from annotator.capture.guard import Network
from annotator.capture.live import Visit
from annotator.capture.snapshot import Snapshot
from annotator.capture.sources import Source
from annotator.capture.tab import SCRIPTS, Tab
from annotator.discourse.errors import InputError

TABS = 3
"""How many pages are worth capturing at once."""

_MEASURING = ""
T = TypeVar("T")


class Browser:
    """Chromium starts at the first capture, and again if it has crashed."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="browser", daemon=True)
        self._starting = asyncio.Lock()
        self._playwright: async_api.Playwright | None = None
        self._chromium: async_api.Browser | None = None
        self._idle: list[tuple[str, Tab]] = []
        """Opening a tab costs more than loading a page, so a tab is kept for its site's next page."""
        self._captures: set[asyncio.Task[Snapshot]] = set()

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._call(self._close())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def capture(self, source: Source) -> Snapshot:
        """Raises InputError, with the cause, for a page that cannot be captured."""
        return self._call(self._capture_in_time(source))

    def _call(self, work: Coroutine[None, None, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _capture_in_time(self, source: Source) -> Snapshot:
        task = asyncio.create_task(self._capture(source))
        self._captures.add(task)
        task.add_done_callback(self._captures.discard)
        try:
            return await asyncio.wait_for(task, limits.SECONDS)
        except TimeoutError:
            raise InputError(f"the page did not finish loading in {limits.SECONDS:g} seconds") from None
        except BrowserError as error:
            raise InputError(f"the browser failed on it ({error.message.splitlines()[0]})") from error

    async def _capture(self, source: Source) -> Snapshot:
        tab = await self._take(source.site)
        try:
            visit = Visit(tab, source)
            await visit.load()
            frozen = await freeze(visit)
            await visit.leave()
        except BaseException:
            await tab.close()
            raise
        await self._put_back(source.site, tab)
        tab = await self._take(_MEASURING)
        try:
            snapshot = await measure(tab, frozen)
        except BaseException:
            await tab.close()
            raise
        await self._put_back(_MEASURING, tab)
        return snapshot

    async def _take(self, site: str) -> Tab:
        browser = await self._running()
        for entry in self._idle:
            if entry[0] == site:
                self._idle.remove(entry)
                return entry[1]
        agent = (
            f"Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{browser.version} Safari/537.36 "
            f"webdp-annotator/{version('webdp-annotator')}"
        )
        if site == _MEASURING:
            return await Tab.open(browser, Network(offline=True), agent)
        tab = await Tab.open(browser, self._network, agent)
        await tab.page.add_init_script(path=SCRIPTS / "watch.js")
        return tab

    async def _put_back(self, site: str, tab: Tab) -> None:
        self._idle.append((site, tab))
        if len(self._idle) > 2 * TABS:
            await self._idle.pop(0)[1].close()

    async def _running(self) -> async_api.Browser:
        async with self._starting:
            if self._chromium is None or not self._chromium.is_connected():
                await self._close_idle()
                self._playwright = self._playwright or await async_api.async_playwright().start()
                kind = self._playwright.chromium
                self._chromium = await kind.launch(**chromium.launch_options(kind.executable_path))
            return self._chromium

    async def _close_idle(self) -> None:
        while self._idle:
            self._idle.pop()[1].guard.close()

    async def _close(self) -> None:
        for task in self._captures:
            task.cancel()
        await asyncio.gather(*self._captures, return_exceptions=True)
        await self._close_idle()
        if self._chromium:
            with suppress(BrowserError):
                await self._chromium.close()
        if self._playwright:
            await self._playwright.stop()
        leftovers = asyncio.all_tasks() - {asyncio.current_task()}
        for leftover in leftovers:
            leftover.cancel()
        await asyncio.gather(*leftovers, return_exceptions=True)

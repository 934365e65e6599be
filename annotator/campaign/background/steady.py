"""A worker's browser. A crash ends every capture in hand, through no fault of most, so each is repeated."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import TypeVar

from playwright.async_api import Browser as Chromium
from playwright.async_api import Error as BrowserError

from annotator.capture.browser import ROBOT_NAME, Browser
from annotator.capture.guard import Network
from annotator.capture.snapshot import Snapshot
from annotator.capture.sources import Resource, Source
from annotator.capture.tabs import Tabs
from annotator.discourse.errors import InputError

_REPEATS = 3
_WATCH_SECONDS = 1
T = TypeVar("T")


class SteadyBrowser(Browser):
    def __init__(self, network: Network) -> None:
        super().__init__(network)
        self._tabs = _SteadyTabs(network, self._pace, ROBOT_NAME)


class _CrashError(InputError):
    pass


class _SteadyTabs(Tabs):
    async def capture(self, source: Source, *, scripts: bool) -> Snapshot:
        return await self._despite_crashes(partial(super().capture, source, scripts=scripts))

    async def fetch(self, source: Source) -> Resource:
        return await self._despite_crashes(partial(super().fetch, source))

    async def _despite_crashes(self, work: Callable[[], Coroutine[None, None, T]]) -> T:
        for _ in range(_REPEATS):
            try:
                return await self._watched(work)
            except _CrashError as error:
                logging.getLogger(__name__).warning("Capturing again, as %s", error)
        return await self._watched(work)

    async def _watched(self, work: Callable[[], Coroutine[None, None, T]]) -> T:
        """A call to a Chromium that has died may never return, or fail as if the page were at fault."""
        try:
            chromium = await self._running()
        except BrowserError as error:
            await self._discard(self._chromium)
            raise _CrashError(f"the browser failed ({error.message.splitlines()[0]})") from error
        task = asyncio.create_task(work())
        try:
            while not task.done() and chromium.is_connected():
                await asyncio.wait([task], timeout=_WATCH_SECONDS)
            if task.done():
                return task.result()
        except Exception as error:
            if await _answers(chromium):
                if isinstance(error.__cause__, BrowserError) and "crashed" in str(error):
                    raise _CrashError(str(error)) from error
                raise
        finally:
            task.cancel()
        await self._discard(chromium)
        raise _CrashError("the browser failed (it crashed)")

    async def _discard(self, chromium: Chromium | None) -> None:
        """Playwright's own process may be what died, so it is started anew too."""
        async with self._starting:
            if self._chromium is chromium:
                with suppress(Exception):
                    await asyncio.wait_for(self.close(), 10)
                self._chromium = self._playwright = None


async def _answers(chromium: Chromium) -> bool:
    with suppress(Exception):
        async with asyncio.timeout(10):
            await (await chromium.new_browser_cdp_session()).detach()
            return True
    return False

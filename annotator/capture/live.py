"""Letting a page run until it looks as it would to a reader."""

import asyncio
from contextlib import suppress
from time import monotonic

from playwright.async_api import Error as BrowserError
from playwright.async_api import Request, Response
from playwright.async_api import TimeoutError as BrowserTimeout

from annotator.capture import limits
from annotator.capture.loading import Loader
from annotator.capture.sources import Resource
from annotator.capture.tab import Tab

_AWAITED = {"document", "script", "stylesheet", "xhr", "fetch", "font"}
_KEPT = {"stylesheet", "image", "font", "document", "other"}
_LONG_POLL_SECONDS = 4


class Visit:
    """One page in one tab. It keeps the responses that the snapshot may need."""

    def __init__(self, tab: Tab, loader: Loader) -> None:
        self.tab = tab
        self.responses: dict[str, Response] = {}
        self.loader = loader
        self._loading: dict[Request, float] = {}

    async def load(self) -> None:
        page = self.tab.page
        page.on("request", self._on_request)
        page.on("response", self._on_response)
        page.on("requestfinished", self._on_finished)
        page.on("requestfailed", self._on_finished)
        await self.loader.open()
        try:
            await page.wait_for_load_state(timeout=1000 * limits.LOAD_SECONDS)
        except BrowserTimeout:
            # A script or sheet that never comes would hold back the rest of the document.
            self.tab.guard.hang_up()
            await page.wait_for_load_state("domcontentloaded")
        await self._settle()
        self.loader.check()

    async def leave(self) -> None:
        """Stop the page, and leave the tab ready for another of its site."""
        page = self.tab.page
        page.remove_listener("request", self._on_request)
        page.remove_listener("response", self._on_response)
        page.remove_listener("requestfinished", self._on_finished)
        page.remove_listener("requestfailed", self._on_finished)
        try:
            async with asyncio.timeout(_LONG_POLL_SECONDS):
                if self.loader.is_lively:
                    await page.goto("about:blank", wait_until="commit")
                else:
                    await self.tab.evaluate("document.documentElement.remove()")
                await page.context.clear_cookies()
        except (TimeoutError, BrowserError):
            self.tab.is_stuck = True

    async def download(self, url: str) -> Resource | None:
        """What the page received from a URL."""
        if response := self.responses.get(url):
            with suppress(BrowserError, TimeoutError):
                body = await asyncio.wait_for(response.body(), 3 * _LONG_POLL_SECONDS)
                return Resource(body, response.headers.get("content-type", ""))
        return None

    async def _settle(self) -> None:
        deadline = monotonic() + limits.SETTLE_SECONDS
        while True:
            try:
                if self.loader.is_lively:
                    await self._wait_until_quiet(deadline - limits.SETTLE_SECONDS / 3)
                    await self.tab.evaluate("webdpWatch.scroll()")
                    await self._wait_until_quiet(deadline)
                await self.tab.evaluate("webdpWatch.loadPictures()")
            except BrowserError:
                # The page has moved on to another, which must settle in its turn.
                if monotonic() > deadline or self.tab.page.is_closed():
                    raise
                await asyncio.sleep(0.05)
            else:
                return

    async def _wait_until_quiet(self, deadline: float) -> None:
        while (now := monotonic()) < deadline and not self.loader.refusal:
            waiting = any(now - start < _LONG_POLL_SECONDS for start in self._loading.values())
            if not waiting and await self.tab.evaluate("webdpWatch.isQuiet()") is not False:
                return
            await asyncio.sleep(0.04)

    def _on_request(self, request: Request) -> None:
        if request.resource_type in _AWAITED:
            self._loading[request] = monotonic()

    def _on_finished(self, request: Request) -> None:
        self._loading.pop(request, None)

    def _on_response(self, response: Response) -> None:
        request: Request | None = response.request
        if response.request.resource_type in _KEPT and (response.ok or response.status == 304):
            while request:
                self.responses[request.url] = response
                request = request.redirected_from

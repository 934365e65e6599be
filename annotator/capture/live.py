"""Loading a page with its scripts, until it looks as it would to a reader."""

import asyncio
import base64
from contextlib import suppress
from email.message import Message
from http import HTTPStatus
from time import monotonic

from playwright.async_api import Error as BrowserError
from playwright.async_api import Request, Response

from annotator.capture import limits
from annotator.capture.sources import SAVED_ORIGIN, Resource, Source, as_utf8, host_of
from annotator.capture.tab import Paused, Tab
from annotator.discourse.errors import InputError

SAVE_IT = "open it in your browser, save it, and add the saved file"

_HTML_TYPES = ("text/html", "application/xhtml+xml")
_UTF8_HTML = "text/html; charset=utf-8"
_AWAITED = {"document", "script", "stylesheet", "xhr", "fetch", "font"}
_KEPT = {"stylesheet", "image", "font", "other"}
_LONG_POLL_SECONDS = 4


class Visit:
    """One source in one tab. It keeps the responses that the snapshot may need."""

    def __init__(self, tab: Tab, source: Source) -> None:
        self.tab = tab
        self.source = source
        self.responses: dict[str, Response] = {}
        self._loading: dict[Request, float] = {}
        self._refusal: InputError | None = None

    async def load(self) -> None:
        page = self.tab.page
        page.on("request", self._on_request)
        page.on("response", self._on_response)
        page.on("requestfinished", self._on_finished)
        page.on("requestfailed", self._on_finished)
        self.tab.guard.received = 0
        if self.source.saved:
            await self.tab.intercept({"urlPattern": "*"}, self._serve_saved)
        else:
            await self.tab.guard.admit(host_of(self.source.url))
            await self.tab.intercept({"resourceType": "Document", "requestStage": "Response"}, self._check)
        await self._open()
        await self._settle()
        if self._refusal:
            raise self._refusal
        if page.url.startswith("chrome-error:"):
            raise InputError(self.tab.guard.failure or "the page sends its readers to one that does not load")
        if self.tab.guard.received > limits.DOWNLOAD_BYTES:
            raise InputError(f"it loads over the limit of {limits.DOWNLOAD_BYTES // limits.MEGABYTE} MB")

    async def leave(self) -> None:
        """Stop the page, and leave the tab ready for another of its site."""
        page = self.tab.page
        page.remove_listener("request", self._on_request)
        page.remove_listener("response", self._on_response)
        page.remove_listener("requestfinished", self._on_finished)
        page.remove_listener("requestfailed", self._on_finished)
        await page.goto("about:blank", wait_until="commit")
        await page.context.clear_cookies()

    async def download(self, url: str) -> Resource | None:
        """What the page received from a URL."""
        if response := self.responses.get(url):
            with suppress(BrowserError, TimeoutError):
                body = await asyncio.wait_for(response.body(), _LONG_POLL_SECONDS)
                return Resource(body, response.headers.get("content-type", ""))
        return None

    async def _open(self) -> None:
        try:
            await self.tab.page.goto(self.source.url, wait_until="commit")
        except BrowserError as error:
            code = error.message.partition("net::")[2].partition(" ")[0]
            if self._refusal or code:
                reason = self.tab.guard.failure if "SOCKS" in code else ""
                raise self._refusal or InputError(reason or f"the page did not load ({code})") from error
            if "interrupted by another navigation" not in error.message:
                raise
        with suppress(TimeoutError):
            await asyncio.wait_for(self.tab.page.wait_for_load_state(), limits.LOAD_SECONDS)

    async def _settle(self) -> None:
        deadline = monotonic() + limits.SETTLE_SECONDS
        while True:
            try:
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
        while (now := monotonic()) < deadline and not self._refusal:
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

    async def _serve_saved(self, paused: Paused) -> None:
        assert self.source.saved
        url, is_document = paused["request"]["url"], paused["resourceType"] == "Document"
        if resource := self.source.saved(url, paused["resourceType"]):
            # Picture hosts that refuse other sites' pages serve a request with no referrer.
            headers = {"Referrer-Policy": "no-referrer", "Cache-Control": "no-store"}
            headers["Access-Control-Allow-Origin"] = "*"
            if is_document and resource.media_type.startswith(_HTML_TYPES):
                resource = Resource(as_utf8(resource.body, _charset(resource.media_type)), _UTF8_HTML)
            await self.tab.answer(
                paused, 200, {**headers, "Content-Type": resource.media_type}, resource.body
            )
        elif is_document and paused["frameId"] == self.tab.frame:
            await self.tab.answer(paused, HTTPStatus.NO_CONTENT, {})
        elif url.startswith(SAVED_ORIGIN):
            await self.tab.answer(paused, HTTPStatus.NOT_FOUND, {})
        else:
            await self.tab.let_through(paused)

    async def _check(self, paused: Paused) -> None:
        """Refuse an answer that is not a page, and hand Chromium the page in UTF-8."""
        status = paused.get("responseStatusCode", 0)
        if paused["frameId"] != self.tab.frame or not status or 300 <= status < 400:
            return await self.tab.let_through(paused)
        headers = {header["name"].lower(): header["value"] for header in paused["responseHeaders"]}
        try:
            _check_answer(status, headers)
            reply = await self.tab.session.send("Fetch.getResponseBody", {"requestId": paused["requestId"]})
            body = base64.b64decode(reply["body"])
            _check_size(len(body))
            await self.tab.guard.arrive(host_of(paused["request"]["url"]))
        except InputError as error:
            self._refusal = error
            return await self.tab.answer(paused, HTTPStatus.NO_CONTENT, {})
        body = as_utf8(body, _charset(headers.get("content-type", "")))
        return await self.tab.answer(paused, status, {"Content-Type": _UTF8_HTML}, body)


def _check_answer(status: int, headers: dict[str, str]) -> None:
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        raise InputError(f"the site asks for a sign-in or a check (HTTP {status}): {SAVE_IT}")
    if status >= 400:
        phrase = next((known.phrase for known in HTTPStatus if known == status), "")
        raise InputError(f"the site answered HTTP {status} {phrase}".strip())
    media_type = headers.get("content-type", "text/html").partition(";")[0].strip().lower()
    if media_type not in _HTML_TYPES:
        raise InputError(f"this is {media_type}, not a web page")
    if (length := headers.get("content-length", "")).isdecimal():
        _check_size(int(length))


def _check_size(size: int) -> None:
    if size > limits.DOCUMENT_BYTES:
        raise InputError(f"the page is over the limit of {limits.DOCUMENT_BYTES // limits.MEGABYTE} MB")


def _charset(content_type: str) -> str:
    header = Message()
    header["Content-Type"] = content_type
    return header.get_content_charset("")

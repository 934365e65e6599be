"""Getting a source's document into a tab: from the web through the guard, or from what was saved."""

import re
from http import HTTPStatus

from playwright.async_api import Error as BrowserError

from annotator.capture import answers, limits
from annotator.capture.sources import HTML_TYPES, SAVED_ORIGIN, Resource, Source
from annotator.capture.tab import Paused, Tab
from annotator.capture.urls import host_of
from annotator.discourse.errors import InputError

# Picture hosts that refuse other sites' pages serve a request that has no referrer.
_SAVED_HEADERS = {
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "Access-Control-Allow-Origin": "*",
}
_LIVELY = re.compile(
    rb"(?i)<script(?![^>]{0,200}\stype\W{1,3}application/(ld\+)?json)|<i?frame|\son(load|error)\s*="
    rb"|http-equiv\W{1,4}refresh"
)
_REDIRECTS = (301, 302, 303, 307, 308)


class Loader:
    """It goes on answering for the source while the page's scripts run, and may move to another document."""

    def __init__(self, tab: Tab, source: Source, *, as_page: bool = True, scripts: bool = True) -> None:
        self._tab = tab
        self._source = source
        self._as_page = as_page
        self._headers = {} if scripts else {"Content-Security-Policy": "script-src 'none'"}
        self.document: Resource | None = None
        self.refusal: InputError | None = None
        self.is_lively = False
        """Whether the page can change by itself. One that cannot is not waited for."""

    async def open(self) -> None:
        """Return once the document has arrived. Unless it is wanted as a page, the tab does not show it."""
        tab = self._tab
        tab.guard.received = 0
        if self._source.saved:
            await tab.intercept({"urlPattern": "*"}, self._serve_saved)
        else:
            await tab.guard.admit(host_of(self._source.url))
            await tab.intercept({"resourceType": "Document", "requestStage": "Response"}, self._receive)
        try:
            await tab.page.goto(self._source.url, wait_until="commit")
        except BrowserError as error:
            if self.document is None:
                code = error.message.partition("net::")[2].partition(" ")[0]
                reason = tab.guard.failure if "SOCKS" in code else ""
                cause = code or error.message.splitlines()[0]
                raise self.refusal or InputError(reason or f"it did not load ({cause})") from error

    def check(self) -> None:
        """Raise InputError if the page has since gone somewhere that is no use."""
        if self.refusal:
            raise self.refusal
        if self._tab.page.url.startswith("chrome-error:"):
            raise InputError(self._tab.guard.failure or "it sends its readers to a page that does not load")
        limits.check_bytes(self._tab.guard.received, limits.DOWNLOAD_BYTES)

    async def _serve_saved(self, paused: Paused) -> None:
        assert self._source.saved
        url, kind = paused["request"]["url"], paused["resourceType"]
        is_page = kind == "Document" and paused["frameId"] == self._tab.frame
        try:
            resource = None if is_page and self.document else self._source.saved(url, kind)
        except (InputError, OSError) as error:
            resource, self.refusal = None, InputError(str(error)) if is_page else self.refusal
        if resource:
            if kind == "Document" and resource.media_type in HTML_TYPES:
                resource = resource.as_utf8_page()
            if is_page:
                self.document, self.is_lively = resource, _LIVELY.search(resource.body) is not None
            headers = {**_SAVED_HEADERS, **self._headers, "Content-Type": resource.content_type}
            await self._tab.answer(paused, HTTPStatus.OK, headers, resource.body)
        elif is_page:
            await self._tab.answer(paused, HTTPStatus.NO_CONTENT, {})
        elif self._source.is_archive or url.startswith(SAVED_ORIGIN):
            await self._tab.answer(paused, HTTPStatus.NOT_FOUND, {})
        else:
            await self._tab.let_through(paused)

    async def _receive(self, paused: Paused) -> None:
        """Refuse an answer that is no use, and hand Chromium a page in UTF-8."""
        status = paused.get("responseStatusCode", 0)
        headers = {header["name"].lower(): header["value"] for header in paused.get("responseHeaders", [])}
        if (
            paused["frameId"] != self._tab.frame
            or not status
            or (status in _REDIRECTS and "location" in headers)
        ):
            return await self._tab.let_through(paused)
        try:
            answers.check(status, headers, must_be_page=self._as_page)
            body = await self._tab.read_body(paused, limits.DOCUMENT_BYTES)
            await self._tab.guard.arrive(host_of(paused["request"]["url"]))
            self.document = Resource(body, headers.get("content-type", ""))
        except InputError as error:
            if self.document and isinstance(error, answers.NotAPageError):
                # The page has started a download, and stays as it is.
                return await self._tab.answer(paused, HTTPStatus.NO_CONTENT, {})
            self.refusal = error
        if self.refusal or not self.document or not self._as_page:
            return await self._tab.answer(paused, HTTPStatus.NO_CONTENT, {})
        page = self.document.as_utf8_page()
        self.is_lively |= _LIVELY.search(page.body) is not None
        return await self._tab.answer(paused, status, {"Content-Type": page.content_type}, page.body)

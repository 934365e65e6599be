"""One tab in a browser context of its own, behind its own guard."""

import asyncio
import base64
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from playwright.async_api import Browser, CDPSession, Page
from playwright.async_api import Error as BrowserError

from annotator.capture import limits
from annotator.capture.guard import Guard, Network
from annotator.discourse.errors import InputError
from annotator.modules import joined

VIEWPORT_WIDTH, VIEWPORT_HEIGHT = 1280, 800
SCRIPTS = Path(__file__).with_name("scripts")

Paused = dict[str, Any]
"""A request that the DevTools protocol holds for an answer: its `Fetch.requestPaused` event."""


class Tab:
    def __init__(self, page: Page, session: CDPSession, guard: Guard, frame: str) -> None:
        self.page = page
        self.session = session
        self.guard = guard
        self.frame = frame
        self.is_stuck = False
        """Its page would not stop, so it cannot be used again."""
        self._handler: Callable[[Paused], Awaitable[None]] | None = None
        session.on("Fetch.requestPaused", self._on_paused)

    @classmethod
    async def open(cls, browser: Browser, network: Network, user_agent: str) -> Self:
        guard = Guard(network)
        context = await browser.new_context(
            # Chromium goes round a proxy for loopback and link-local hosts unless it is told not to.
            proxy={"server": await guard.start(), "bypass": "<-loopback>"},
            viewport={"width": VIEWPORT_WIDTH, "height": VIEWPORT_HEIGHT},
            user_agent=user_agent,
            accept_downloads=False,
            service_workers="block",
        )
        context.set_default_timeout(0)
        page = await context.new_page()
        session = await context.new_cdp_session(page)
        tree = await session.send("Page.getFrameTree")
        return cls(page, session, guard, tree["frameTree"]["frame"]["id"])

    async def close(self) -> None:
        self.guard.close()
        with suppress(BrowserError):
            await self.page.context.close()

    async def intercept(self, pattern: dict[str, str], handler: Callable[[Paused], Awaitable[None]]) -> None:
        """Have the handler answer each request that matches a `Fetch.RequestPattern`."""
        self._handler = handler
        await self.session.send("Fetch.enable", {"patterns": [pattern]})

    async def answer(self, paused: Paused, status: int, headers: dict[str, str], body: bytes = b"") -> None:
        await self.session.send(
            "Fetch.fulfillRequest",
            {
                "requestId": paused["requestId"],
                "responseCode": status,
                "responseHeaders": [{"name": name, "value": value} for name, value in headers.items()],
                "body": base64.b64encode(body).decode(),
            },
        )

    async def read_body(self, paused: Paused, limit: int) -> bytes:
        """A paused response's body, read piece by piece so that an endless one is refused."""
        opened = await self.session.send("Fetch.takeResponseBodyAsStream", {"requestId": paused["requestId"]})
        body, piece = bytearray(), {"eof": False}
        try:
            while not piece["eof"]:
                reading = self.session.send("IO.read", {"handle": opened["stream"], "size": 2**20})
                piece = await asyncio.wait_for(reading, limits.LOAD_SECONDS)
                data = str(piece["data"])
                body += base64.b64decode(data) if piece.get("base64Encoded") else data.encode()
                limits.check_bytes(len(body), limit)
        except TimeoutError:
            raise InputError("the site stopped sending before all of it had come") from None
        except BrowserError as error:
            raise InputError("the connection broke before all of it had come") from error
        finally:
            await self.session.send("IO.close", {"handle": opened["stream"]})
        return bytes(body)

    async def let_through(self, paused: Paused) -> None:
        await self.session.send("Fetch.continueRequest", {"requestId": paused["requestId"]})

    async def evaluate(self, expression: str) -> object:
        """The value of an expression among the page's own scripts, or None if it throws."""
        reply = await self._evaluate(expression)
        return None if "exceptionDetails" in reply else reply["result"].get("value")

    async def run(self, script: str, argument: object = None, frame: str = "") -> str:
        """Call the function that a file of scripts/ is named for, where the page cannot tamper with it.

        The result comes as JSON text, which crosses to Python many times faster than an object.
        """
        call = f"""JSON.stringify(await {joined(SCRIPTS / f"{script}.js")}.{script}({json.dumps(argument)}),
            (_, value) => (typeof value === "string" ? value.toWellFormed() : value))"""
        reply = await self._evaluate(
            f"(async () => {call})()",
            contextId=await self._world(frame or self.frame),
        )
        if failure := reply.get("exceptionDetails"):
            reason = failure.get("exception", {}).get("description", failure["text"])
            raise InputError(f"the page could not be read ({reason.splitlines()[0]})")
        return str(reply["result"]["value"])

    async def closed_frames(self) -> list[str]:
        """The page's frames from other origins of its site. They are in its process, but closed to it."""
        tree = (await self.session.send("Page.getFrameTree"))["frameTree"]
        frames = [child["frame"] for child in tree.get("childFrames", [])]
        return [
            frame["id"]
            for frame in frames
            if frame["url"].startswith("http") and frame["securityOrigin"] != tree["frame"]["securityOrigin"]
        ]

    async def leave_on_frame(self, frame: str, html: str) -> None:
        """Set `webdpFrozen` on a frame's element, as `run` sees it."""
        owner = await self.session.send("DOM.getFrameOwner", {"frameId": frame})
        where = {"backendNodeId": owner["backendNodeId"], "executionContextId": await self._world(self.frame)}
        element = (await self.session.send("DOM.resolveNode", where))["object"]["objectId"]
        call = {
            "functionDeclaration": "function (html) { this.webdpFrozen = html }",
            "arguments": [{"value": html}],
        }
        await self.session.send("Runtime.callFunctionOn", {"objectId": element, **call})

    async def _world(self, frame: str) -> int:
        world = await self.session.send("Page.createIsolatedWorld", {"frameId": frame, "worldName": "webdp"})
        return int(world["executionContextId"])

    async def _evaluate(self, expression: str, **options: object) -> dict[str, Any]:
        return await self.session.send(
            "Runtime.evaluate",
            {"expression": expression, "awaitPromise": True, "returnByValue": True, **options},
        )

    async def _on_paused(self, paused: Paused) -> None:
        # The page may have given up on the request, or been closed.
        with suppress(BrowserError):
            if self._handler:
                await self._handler(paused)

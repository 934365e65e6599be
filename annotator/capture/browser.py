"""The capturing browser. Playwright runs in a thread of its own, so that any thread can call this."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from typing import TYPE_CHECKING, Any, Self, TypeVar

from annotator.capture import limits
from annotator.capture.guard import Network
from annotator.capture.pace import Pace
from annotator.capture.snapshot import Snapshot
from annotator.capture.sources import Resource, Source, from_url

if TYPE_CHECKING:
    from annotator.capture.tabs import Tabs

ROBOT_NAME = "webdp-annotator"
"""In the User-Agent header, and in robots.txt."""
T = TypeVar("T")


class Browser:
    """Use it in a `with` block. Nothing is imported or started until the first capture."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="browser", daemon=True)
        self._tabs: Tabs | None = None
        self._pace = Pace(network.delay)
        self._in_hand: set[asyncio.Task[Any]] = set()
        self._is_closed = False

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._call(self._close())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def capture(self, source: Source, *, scripts: bool = True) -> Snapshot:
        """Raises InputError, with the cause, for a page that cannot be captured."""
        return self._call(self._use(lambda tabs: tabs.capture(source, scripts=scripts)))

    def fetch(self, url: str) -> Resource:
        """A file such as robots.txt, under the same rules as a page."""
        return self._call(self._use(lambda tabs: tabs.fetch(from_url(url))))

    def slow_to(self, host: str, delay: float) -> None:
        self._pace.slow_to(host, min(delay, limits.WAIT_SECONDS))

    def _call(self, work: Coroutine[None, None, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _use(self, work: Callable[["Tabs"], Coroutine[None, None, T]]) -> T:
        from annotator.capture.tabs import Tabs

        if self._is_closed:
            raise asyncio.CancelledError
        self._tabs = self._tabs or Tabs(self._network, self._pace, ROBOT_NAME)
        task = asyncio.create_task(work(self._tabs))
        self._in_hand.add(task)
        task.add_done_callback(self._in_hand.discard)
        return await task

    async def _close(self) -> None:
        self._is_closed = True
        await _cancel(self._in_hand)
        if self._tabs:
            await self._tabs.close()
        await _cancel(asyncio.all_tasks() - {asyncio.current_task()})
        await self._loop.shutdown_asyncgens()


async def _cancel(tasks: set[asyncio.Task[Any]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)

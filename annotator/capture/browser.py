"""The capturing browser. Playwright runs in a thread of its own, so that any thread can call this."""

import asyncio
import threading
from collections.abc import Coroutine
from typing import TYPE_CHECKING, Self, TypeVar

from annotator.capture.guard import Network
from annotator.capture.snapshot import Snapshot
from annotator.capture.sources import Source

if TYPE_CHECKING:
    from annotator.capture.tabs import Tabs

T = TypeVar("T")


class Browser:
    """Use it in a `with` block. Nothing is imported or started until the first capture."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="browser", daemon=True)
        self._tabs: Tabs | None = None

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
        return self._call(self._capture(source))

    def _call(self, work: Coroutine[None, None, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _capture(self, source: Source) -> Snapshot:
        from annotator.capture.tabs import Tabs

        self._tabs = self._tabs or Tabs(self._network)
        return await self._tabs.capture(source)

    async def _close(self) -> None:
        if self._tabs:
            await self._tabs.close()
        leftovers = asyncio.all_tasks() - {asyncio.current_task()}
        for task in leftovers:
            task.cancel()
        await asyncio.gather(*leftovers, return_exceptions=True)
        await self._loop.shutdown_asyncgens()

"""Fair turns at the write lock. SQLite's own waiting writers sleep and try again, which starves some."""

import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from time import monotonic

_RUN_SECONDS = 0.25


class Turns:
    """Threads queue at a lock. Processes queue at a file, which the next to write holds until it has begun.

    While more of its threads wait, a process keeps the file for a short run, or else only one save would go
    in between two batches of an import.
    """

    def __init__(self, file: Path | None) -> None:
        """`file` must be one that SQLite does not lock, since closing it would drop those locks."""
        self._file = file
        self._lock = threading.Lock()
        self._waiting = deque[None]()
        self._place = ExitStack()
        self._run_ends: float | None = None

    @contextmanager
    def take(self) -> Iterator[Callable[[], None]]:
        """Call what it gives once the transaction has begun."""
        self._waiting.append(None)
        with self._lock:
            self._waiting.pop()
            try:
                if self._run_ends is None:
                    self._get_in_line()
                yield self._let_others_in
            finally:
                self._let_others_in(has_ended=True)

    def _get_in_line(self) -> None:
        if self._file and sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                fcntl.flock(self._place.enter_context(self._file.open("rb", buffering=0)), fcntl.LOCK_EX)

    def _let_others_in(self, *, has_ended: bool = False) -> None:
        if self._run_ends is None and not has_ended:
            self._run_ends = monotonic() + _RUN_SECONDS
        if not self._waiting or monotonic() > (self._run_ends or 0):
            self._place.close()
            self._run_ends = None

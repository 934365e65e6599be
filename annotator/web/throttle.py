"""Slows down the guessing of passwords."""

import threading
from collections import deque
from time import monotonic

_MOST_FAILURES = 10
_WINDOW_SECONDS = 300


class Throttle:
    """It counts failures by account, since behind a proxy all requests come from one address."""

    def __init__(self) -> None:
        self._failures: deque[tuple[float, str]] = deque()
        self._lock = threading.Lock()

    def allows(self, account: str) -> bool:
        with self._lock:
            while self._failures and self._failures[0][0] < monotonic() - _WINDOW_SECONDS:
                self._failures.popleft()
            return sum(failed == account for _, failed in self._failures) < _MOST_FAILURES

    def note_failure(self, account: str) -> None:
        with self._lock:
            self._failures.append((monotonic(), account))

"""Spacing out the pages that are asked of each host."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from email.utils import parsedate_to_datetime
from math import ceil
from time import monotonic, time

from annotator.capture import limits
from annotator.discourse.errors import InputError

_UNSTATED_WAIT = 5


class Pace:
    def __init__(self, delay: float) -> None:
        self._delays: defaultdict[str, float] = defaultdict(lambda: delay)
        self._free_at: defaultdict[str, float] = defaultdict(float)

    def slow_to(self, host: str, delay: float) -> None:
        self._delays[host] = max(self._delays[host], delay)

    def hold(self, host: str, retry_after: str) -> None:
        """Ask nothing of a host for as long as its Retry-After header says: seconds, or a date."""
        seconds: float = _UNSTATED_WAIT
        with suppress(ValueError, OverflowError):
            seconds = (
                int(retry_after[:9])
                if retry_after.isdecimal()
                else parsedate_to_datetime(retry_after).timestamp() - time()
            )
        self._free_at[host] = max(self._free_at[host], monotonic() + seconds)

    async def wait(self, host: str) -> None:
        """Wait until a request to the host could go out."""
        while (wait := self._free_at[host] - monotonic()) > 0:
            if wait > max(limits.WAIT_SECONDS, self._delays[host]):
                raise InputError(
                    f"{host} asks to be left alone for {ceil(wait / 60)} minutes; try again then"
                )
            await asyncio.sleep(wait)

    def take_turn(self, host: str) -> bool:
        """Whether a request may go out at once. If so, the next must wait."""
        if self._free_at[host] > monotonic():
            return False
        self._free_at[host] = monotonic() + self._delays[host]
        return True

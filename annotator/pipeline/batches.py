"""Work on many inputs, where one bad input does not stop the rest."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Literal, NamedTuple, TypeVar

from annotator.capture.limits import TABS
from annotator.discourse.errors import InputError

Given = TypeVar("Given")
Made = TypeVar("Made")


class Outcome(NamedTuple):
    """What became of one input."""

    state: Literal["done", "skipped", "failed", "noted"]
    """What is only noted is a remark on the way, and counts as no input."""
    message: str = ""
    """What a person should be told. It names the input."""

    @classmethod
    def of(cls, error: InputError) -> "Outcome":
        return cls("failed", str(error))


def each(
    work: Callable[[Given], Made], inputs: Iterable[Given], *, at_once: int = TABS
) -> Iterator[Made | InputError]:
    """Each input's result or refusal, in order, with several in hand at once."""

    def attempt(given: Given) -> Made | InputError:
        try:
            return work(given)
        except InputError as error:
            return error

    if at_once == 1:
        yield from map(attempt, inputs)
        return
    pool = ThreadPoolExecutor(at_once)
    try:
        started: deque[Future[Made | InputError]] = deque()
        for given in inputs:
            started.append(pool.submit(attempt, given))
            if len(started) > 8 * at_once:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)

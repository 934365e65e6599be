"""Where the points and axes of a line chart go. A template draws it."""

from collections.abc import Sequence
from math import ceil, floor
from typing import NamedTuple

WIDTH, HEIGHT = 640, 220
_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 20, 12, 40
_COUNTS = 12
"""Room under a plot's ticks for their numbers of pages."""

Point = tuple[float, float]


class Chart(NamedTuple):
    lines: list[list[Point]]
    across: list[tuple[float, int]]
    """The place and value of each tick."""
    up: list[tuple[float, int]]
    left: int = _LEFT
    right: int = WIDTH - _RIGHT
    width: int = WIDTH
    height: int = HEIGHT


def chart(series: Sequence[Sequence[Point]]) -> Chart:
    """For counts across, from 0, and percentages up."""
    points = [point for line in series for point in line]
    step = max(1, ceil(max(x for x, _ in points) / 5))
    low, high = 5 * floor(min(y for _, y in points) / 5), 5 * floor(max(y for _, y in points) / 5) + 5

    def across(x: float) -> float:
        return round(_LEFT + (WIDTH - _LEFT - _RIGHT) * x / (5 * step), 1)

    def up(y: float) -> float:
        return round(_TOP + (HEIGHT - _TOP - _BOTTOM) * (high - y) / (high - low), 1)

    return Chart(
        [[(across(x), up(y)) for x, y in line] for line in series],
        [(across(x), x) for x in range(0, 6 * step, step)],
        [(up(y), y) for y in range(low, high + 1, 5 if high - low <= 30 else 10)],
    )


class Plot(NamedTuple):
    lines: list[list[Point | None]]
    across: list[tuple[float, str]]
    up: list[tuple[float, int]]
    left: int
    right: int
    width: int
    height: int


def plot(keys: Sequence[str], series: Sequence[Sequence[float | None]], width: int) -> Plot:
    """For named groups across, and percentages up. A series has a score, or None, for each group."""
    scores = [score for line in series for score in line if score is not None]
    low = min(80, 20 * floor(min(scores, default=0) / 20))
    left, right = _LEFT - 12, width - 4
    places = [round(left + (right - left) * (at + 0.5) / len(keys), 1) for at in range(len(keys))]

    def up(y: float) -> float:
        return round(_TOP + (HEIGHT - _TOP - _BOTTOM - _COUNTS) * (100 - y) / (100 - low), 1)

    return Plot(
        [[None if y is None else (x, up(y)) for x, y in zip(places, line, strict=True)] for line in series],
        list(zip(places, keys, strict=True)),
        [(up(y), y) for y in range(low, 101, 20 if low < 60 else 10)],
        left,
        right,
        width,
        HEIGHT,
    )

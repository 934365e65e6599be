"""Where the points and axes of a line chart go. A template draws it."""

from collections.abc import Sequence
from math import ceil, floor
from typing import NamedTuple

WIDTH, HEIGHT = 640, 220
_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 20, 12, 40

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

"""What commands print: progress, outcomes and figures."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

import click

from annotator.discourse.wording import counted

if TYPE_CHECKING:
    from annotator.pipeline.batches import Outcome
    from annotator.report.summary import Report

T = TypeVar("T")


def with_progress(items: Iterable[T], total: int | None, doing: str) -> Iterator[T]:
    if not sys.stderr.isatty():
        return iter(items)
    from rich.console import Console
    from rich.progress import track

    return iter(track(items, doing, total=total, console=Console(stderr=True), transient=True))


def tell(outcomes: Iterable["Outcome"], *, quietly: bool = False) -> Counter[str]:
    """Print each outcome's message, and count them by state. Failures go to standard error."""
    states: Counter[str] = Counter()
    for state, message in outcomes:
        states[state] += 1
        if state == "failed":
            print(f"Error: {message}", file=sys.stderr)
        elif message:
            print(message, file=sys.stderr if quietly else sys.stdout, flush=True)
    return states


def conclude(states: Counter[str], did: str, noun: str, skipped: str = "skipped") -> None:
    """Sum up a batch, and exit with 1 if any of it failed."""
    rest = [
        f"{states[state]} {word}"
        for state, word in (("skipped", skipped), ("failed", "failed"))
        if states[state]
    ]
    if states["done"] or states["skipped"]:
        click.echo("; ".join([f"{did} {counted(states['done'], noun)}", *rest]) + ".")
    if states["failed"]:
        sys.exit(1)


def print_json(value: object) -> None:
    import msgspec

    click.echo(msgspec.json.format(msgspec.json.encode(value)))


def print_report(report: "Report") -> None:
    from annotator.report.figures import coefficient, shown

    figures, bounds = report.total, report.whole().intervals
    click.echo(f"{counted(figures.documents, 'document')}, block F1 {shown(figures.blocks.f1)}")
    click.echo(f"{'':<14}{'UAS':>14}{'LAS':>14}" + (f"{'95% UAS':>14}{'95% LAS':>14}" if bounds else ""))
    for name in ("subordinating", "coordinating", "overall"):
        row = getattr(figures, name)
        cells = [shown(row.uas), shown(row.las)]
        cells += ["–".join(map(shown, bounds[f"{name}_{kind}"])) for kind in ("uas", "las") if bounds]
        click.echo(f"{name.capitalize():<14}" + "".join(f"{cell:>14}" for cell in cells))
    for each in report.corrected():
        if each.covers == "shared":
            click.echo(
                f"Relations on {counted(each.items, f'{each.edge} edge')} that both drew: "
                f"kappa {coefficient(each.kappa)}, alpha {coefficient(each.alpha)}"
            )

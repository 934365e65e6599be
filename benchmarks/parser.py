"""The parser's accuracy, corrections, calibration and speed on a WebDocs dataset with pages.

    python benchmarks/parser.py DATASET             the bundled model, on dev/
    python benchmarks/parser.py DATASET --folds 4   models trained anew, on the sites of train/ that they lack

The folds come from the `id` and `site` columns of DATASET/SOURCES.tsv.
"""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from time import perf_counter, process_time

import click
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from annotator.campaign import parsers
from annotator.discourse.blocks import BY_HAND, Block, Origins, kept, standalone, unlabelled
from annotator.discourse.schema import WEBDP
from annotator.discourse.scores import tally
from annotator.learning.arrays import Floats
from annotator.learning.calibration import calibration_error
from annotator.learning.folds import folds_by_group
from annotator.parsing.cut import cut
from annotator.parsing.tree import Example, Parser, adapt, train
from annotator.pipeline.datasets import examples
from annotator.report.figures import figures

Trial = tuple[Parser, Example]


@click.command(help=__doc__)
@click.argument("dataset", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--folds", type=click.IntRange(2), help="Cross-validate on train/, grouped by site.")
@click.option("--retraining", is_flag=True, help="Time a project's background training.")
def main(dataset: Path, folds: int | None, retraining: bool) -> None:
    sites = sites_in(dataset)
    if retraining:
        pages = [*examples(dataset, "train"), *examples(dataset, "dev")]
        start = perf_counter()
        parsers.train(parsers.Lesson(dict(enumerate(pages[:200])), pages[200:]), WEBDP, Parser.bundled())
        print(f"Adapting to 200 pages and scoring on {len(pages) - 200}: {perf_counter() - start:.0f} s")
    elif folds:
        report(list(cross_validation(list(examples(dataset, "train")), sites, folds)))
    else:
        pages = list(examples(dataset, "dev"))
        report([(Parser.bundled(), page) for page in pages])
        from_raw_pages(pages)
        after_a_sites_pages(pages, sites)
        first_parse(pages)
        speed(pages)


def sites_in(dataset: Path) -> dict[str, str]:
    with (dataset / "SOURCES.tsv").open(encoding="utf-8") as sources:
        return {row["id"]: row["site"] for row in csv.DictReader(sources, delimiter="\t")}


def cross_validation(pages: Sequence[Example], sites: dict[str, str], count: int) -> Iterator[Trial]:
    folds = folds_by_group([sites[page.name] for page in pages], count)
    for held_out in sorted(set(folds)):
        parser = train([page for page, fold in zip(pages, folds, strict=True) if fold != held_out])
        yield from ((parser, page) for page, fold in zip(pages, folds, strict=True) if fold == held_out)


def report(trials: Sequence[Trial]) -> None:
    plain = [
        (parser, Example(page.name, standalone(page.blocks, page.layout), None)) for parser, page in trials
    ]
    for title, each in (("With pages", trials), ("Text and XPaths alone", plain)):
        print(title)
        accuracy(parses(each))
        replayed = np.array([row for trial in each for row in corrections(*trial)])
        counts = replayed.mean(axis=0)
        print(f"  corrections a block {counts[0]:.3f}; re-parsing after each {counts[1]:.3f}")
        print("  with all earlier blocks corrected,", confidence(replayed[:, 2], replayed[:, 0] == 0))


def parses(trials: Iterable[Trial]) -> list[tuple[Block, Block]]:
    """Each labelled block, with what its parser makes of it unaided."""
    return [
        pair
        for parser, page in trials
        for pair in zip(
            kept(page.blocks), kept(parser.complete(unlabelled(page.blocks), page.layout)), strict=True
        )
    ]


def accuracy(pairs: Sequence[tuple[Block, Block]]) -> None:
    edges = np.array([(a.parent == b.parent, a.sibling == b.sibling) for a, b in pairs])
    labelled = edges & np.array(
        [(a.parent_relation == b.parent_relation, a.sibling_relation == b.sibling_relation) for a, b in pairs]
    )
    for name, right in (("UAS", edges), ("LAS", labelled)):
        parents, siblings = 100 * right.mean(axis=0)
        print(f"  {name} {(parents + siblings) / 2:.1f} (parents {parents:.1f}, siblings {siblings:.1f})")
    print("  unaided,", confidence(np.array([guess.confidence for _, guess in pairs]), labelled.all(axis=1)))


def confidence(claimed: Floats, right: NDArray[np.bool_]) -> str:
    surest = right[np.argsort(-claimed, kind="stable")[: len(right) // 2]]
    return (
        f"wholly right: {right.mean():.1%} of blocks, {surest.mean():.1%} of the more confident half; "
        f"calibration error {calibration_error(claimed, right.astype(float)):.3f}"
    )


def corrections(parser: Parser, page: Example) -> Iterator[tuple[int, int, float | None]]:
    """For each block, with all before it corrected: how many of its parent and two relations are wrong.

    The second count judges the relations after a wrong parent is mended, which is what the editor shows.
    The block's confidence comes last.
    """
    gold = [replace(block, origins=BY_HAND) for block in kept(page.blocks)]
    blank = unlabelled(gold)
    for at, block in enumerate(gold):
        guess = again = parser.complete(gold[:at] + blank[at:], page.layout)[at]
        if wrong := guess.parent != block.parent:
            mended = replace(blank[at], parent=block.parent, origins=Origins(parent="hand"))
            again = parser.complete([*gold[:at], mended, *blank[at + 1 :]], page.layout)[at]
        yield wrong + wrong_relations(guess, block), wrong + wrong_relations(again, block), guess.confidence


def wrong_relations(guess: Block, gold: Block) -> int:
    return (guess.parent_relation != gold.parent_relation) + (guess.sibling_relation != gold.sibling_relation)


def from_raw_pages(pages: Sequence[Example]) -> None:
    """The cutter's blocks in place of the labelled ones."""
    tallies = [
        tally(
            kept(page.blocks),
            standalone(Parser.bundled().complete(cut(page.layout), page.layout), page.layout),
        )
        for page in pages
        if page.layout
    ]
    scores = figures(tallies, len(tallies))
    print(f"Raw pages: F1 {scores.blocks.f1:.1f}, UAS {scores.overall.uas:.1f}, LAS {scores.overall.las:.1f}")


def after_a_sites_pages(pages: Sequence[Example], sites: dict[str, str]) -> None:
    """Each page of a site that has several, parsed after adapting to up to ten of its others."""
    trials = []
    for page in pages:
        others = [other for other in pages if other is not page and sites[other.name] == sites[page.name]]
        if len(others) >= 5:
            trials.append((adapt(others[:10]), page))
    print(f"On {len(trials)} pages of sites with six or more, before and after adapting")
    accuracy(parses((Parser.bundled(), page) for _, page in trials))
    accuracy(parses(trials))


def first_parse(pages: Sequence[Example]) -> None:
    parser = Parser.from_bytes(Parser.bundled().to_bytes())
    start = process_time()
    count = len(parses((parser, page) for page in pages))
    print(f"A first parse: {1000 * (process_time() - start) / count:.2f} ms of processor time a block")


def speed(pages: Sequence[Example]) -> None:
    """Processor time, on the blocks strung together. Each correction lifts a block by a level."""
    contents = [block.content for page in pages for block in standalone(page.blocks, page.layout)]
    parser = Parser.bundled()
    for size in (200, 1000, 5000):
        blocks = [Block(at, content=content) for at, content in enumerate(islice(cycle(contents), size), 1)]
        times = []
        for at in range(0, size, size // 20):
            if parent := blocks[at].parent:
                moved = Block(at + 1, content=blocks[at].content, parent=blocks[parent - 1].parent)
                blocks = [replace(block, origins=BY_HAND) for block in blocks[:at]] + unlabelled(blocks[at:])
                blocks[at] = replace(moved, origins=Origins(parent="hand"))
            start = process_time()
            blocks = parser.complete(blocks, None)
            times.append(1000 * (process_time() - start))
        first, *again = times
        print(
            f"{size} blocks: first {first:.0f} ms, again {np.median(again):.0f} (at worst {max(again):.0f})"
        )


if __name__ == "__main__":
    main()

"""Count the keys that a scripted annotator presses in the real editor to reach a dataset's labels.

    python benchmarks/keystrokes.py DATASET

DATASET has dev/ and pages/. Pages are opened offline. A chord counts as one key.
"""

import argparse
import asyncio
import secrets
import sys
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from keystrokes_aligning import Aligner, letters_of
from keystrokes_labelling import Labeller, edges_of
from keystrokes_screen import Screen, new_tab
from playwright.async_api import Page as Tab
from playwright.async_api import async_playwright
from served import PROJECT, Server, running, stop_learning, webdp

from annotator.campaign import Workspace, pages, projects
from annotator.campaign.labelling import work
from annotator.capture import chromium
from annotator.discourse.blocks import Block, kept, unlabelled
from annotator.discourse.layout import Layout
from annotator.formats import dataset
from annotator.parsing.cut import cut
from annotator.parsing.tree import Parser
from annotator.pipeline.datasets import read_labelled
from annotator.store.models import Page, Project, Revision

TYPICAL_BLOCKS = 47
LABEL_STUDIO_KEYS = 486
"""Keys and clicks for a typical page with its blocks preloaded, at six a relation. Counted, not timed."""
_TABS = 3


class Case(NamedTuple):
    path: Path
    page_id: int
    tree: list[Block]
    """As the file has it."""
    anchored: list[Block]
    layout: Layout


def cases_in(folder: Path, data: Path) -> Iterator[Case]:
    with Workspace(data) as workspace, workspace.read() as session:
        for entry in dataset.entries(folder):
            [page] = pages.with_name(session, PROJECT, entry.name)
            tree, layout = read_labelled(entry.path), pages.layout_of(session, page)
            assert layout
            if Parser.bundled().has_seen(tree):
                raise SystemExit(f"{entry.path}: the parser was trained on this page")
            yield Case(entry.path, page.id, tree, kept(page.start), layout)


async def annotate(
    server: Server, name: str, cases: list[Case], task: Callable[[Screen, Case], Awaitable[None]]
) -> list[Counter[str]]:
    """Each page's keys. A few pages are open at once, since the annotator mostly waits."""
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(**chromium.launch_options(""))
        tabs: asyncio.Queue[Tab] = asyncio.Queue()
        for _ in range(_TABS):
            # A submit opens the next page, which must not share storage with the tab that is labelling it.
            context = await browser.new_context(
                viewport={"width": 1280, "height": 720}, device_scale_factor=0.25
            )
            context.set_default_timeout(120_000)
            await context.request.get(server.link_for(name), max_redirects=0)
            tabs.put_nowait(await new_tab(context))

        async def one(case: Case) -> Counter[str]:
            screen = await Screen(await tabs.get()).open(server.editor(case.page_id))
            await task(screen, case)
            tabs.put_nowait(screen.tab)
            print(f"{case.path.name}: {len(case.tree)} blocks, {dict(screen.keys)}", file=sys.stderr)
            return screen.keys

        return await asyncio.gather(*map(one, cases))


def label(server: Server, cases: list[Case], *, assisted: bool) -> bool:
    """From the labelled blocks, with no edges, to a submission. Whether every export equals its file."""
    name = secrets.token_hex(4)
    server.show_suggestions(assisted)

    def task(screen: Screen, case: Case) -> Awaitable[None]:
        return Labeller(screen, edges_of(case.tree), assisted=assisted).label()

    keys = asyncio.run(annotate(server, name, cases, task))
    with TemporaryDirectory() as folder:
        webdp(server.data, "export", folder, "--of", name)
        made = {entry.name: read_labelled(entry.path) for entry in dataset.entries(Path(folder))}
    exact = [made.get(case.path.stem) == case.tree for case in cases]
    typical = report(f"Labelling with{'' if assisted else 'out'} suggestions", cases, keys, exact)
    print(f"  Label Studio's {LABEL_STUDIO_KEYS} (counted) is {LABEL_STUDIO_KEYS / typical:.1f} times that")
    return all(exact)


def align(server: Server, cases: list[Case]) -> bool:
    """From the automatic cut to the labelled blocks that are on the page. Whether the saved ones are they."""
    name = secrets.token_hex(4)
    server.show_suggestions(False)
    cuts = {case.page_id: unlabelled(cut(case.layout)) for case in cases}

    def letters(blocks: list[Block], case: Case) -> list[list[int]]:
        return [sorted(letters_of(block, case.layout.stream)) for block in kept(blocks) if block.ranges]

    def task(screen: Screen, case: Case) -> Awaitable[None]:
        return Aligner(screen, case.layout.stream, cuts[case.page_id], letters(case.anchored, case)).align()

    with Workspace(server.data) as workspace:
        with workspace.write() as session:
            user_id = projects.enrol(session, PROJECT, name).id
            for page_id, blocks in cuts.items():
                work.save(session, page_id, user_id, Revision(token="cut", blocks=blocks), assisted=False)
        keys = asyncio.run(annotate(server, name, cases, task))
        with workspace.read() as session:
            project = session.get_one(Project, PROJECT)
            saved = {id: work.load(session, project, session.get_one(Page, id), user_id) for id in cuts}
    exact = [letters(saved[case.page_id].blocks, case) == letters(case.anchored, case) for case in cases]
    report("Aligning the automatic cut", cases, keys, exact)
    lost = sum(not block.ranges for case in cases for block in case.anchored)
    print(f"  {sum(not page for page in keys)} pages need no key; {lost} blocks are not found on their page")
    return all(exact)


def report(title: str, cases: list[Case], keys: list[Counter[str]], exact: list[bool]) -> float:
    """Returns the keys for a page of typical length."""
    total, blocks = sum(keys, Counter[str]()), sum(len(case.tree) for case in cases)
    scale = TYPICAL_BLOCKS / blocks
    rates = [TYPICAL_BLOCKS * page.total() / len(case.tree) for case, page in zip(cases, keys, strict=True)]
    missed = [case.path.name for case, is_exact in zip(cases, exact, strict=True) if not is_exact]
    print(f"{title}: {total.total():,} keys for {blocks:,} blocks")
    print(f"  {sum(exact)} of {len(cases)} pages are exact", *missed)
    print(f"  {scale * total.total():.1f} keys per {TYPICAL_BLOCKS} blocks", end="")
    print(f" (median page {median(rates):.0f}, worst {max(rates):.0f})")
    print("  " + ", ".join(f"{purpose} {scale * count:.1f}" for purpose, count in total.most_common()))
    return scale * total.total()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--data", type=Path, help="a folder to keep the imported pages in, between runs")
    parser.add_argument("--count", type=int, help="only the first pages")
    parser.add_argument("--only", choices=["with", "without", "align"])
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        data, folder = given.data or Path(scratch), given.dataset / "dev"
        webdp(data, "import", folder, "--as", "labels", "--pages", given.dataset / "pages", "--offline")
        stop_learning(data)
        cases = list(cases_in(folder, data))[: given.count]
        with running(data) as server:
            runs: dict[str, Callable[[], bool]] = {
                "with": lambda: label(server, cases, assisted=True),
                "without": lambda: label(server, cases, assisted=False),
                "align": lambda: align(server, cases),
            }
            exact = [run() for name, run in runs.items() if given.only in (None, name)]
    raise SystemExit(0 if all(exact) else "Some pages did not come out as labelled.")


if __name__ == "__main__":
    main()

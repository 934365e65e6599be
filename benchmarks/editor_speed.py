"""Time the editor and its server beside Label Studio, on generated pages.

    python benchmarks/editor_speed.py --label-studio PATH_TO_ITS_COMMAND

The tools run one after the other, and the browser reaches nothing but loopback. Install size needs uv.
"""

import argparse
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

from editor_speed_studio import LabelStudio
from editor_speed_tool import PAINTED, RefusedError, Saver, Tool, tree
from editor_speed_webdp import WebDP
from playwright.sync_api import Browser, sync_playwright

from annotator.capture import chromium

Figures = Iterator[tuple[str, float]]
"""A row's name and a value. A row with several values shows their median."""

_SMALLEST, _PEER_LIMIT = 50, 1000
_RUNS, _EDITS, _SAVES = 3, 5, 15
_CLIENTS, _CROWD_SECONDS = 20, 8


def milliseconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return 1000 * (perf_counter() - start)


def in_the_editor(tool: Tool, browser: Browser, size: int) -> Figures:
    """Each run has a new browser context, and so an empty cache."""
    until_open = f"""async (size) => {{
      while (!({tool.is_open})(size)) await new Promise((resolve) => setTimeout(resolve, 5));
      return (await ({PAINTED})()) - performance.timeOrigin;
    }}"""
    for run in range(1, _RUNS + 1):
        with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
            context.set_default_timeout(120_000)
            tool.sign_in(context)
            tab = context.new_page()
            # Label Studio's server would fetch these from the internet.
            devtools = context.new_cdp_session(tab)
            devtools.send("Network.enable")
            devtools.send("Network.setBlockedURLs", {"urls": ["*/heidi-tips*"]})
            sleep(0.5)
            tab.goto(tool.address(size), wait_until="commit")
            yield f"Open, {size:,} blocks (ms)", tab.evaluate(until_open, size)
            if size == _SMALLEST:
                tab.goto("about:blank")
                tab.goto(tool.address(size), wait_until="commit")
                yield f"Open with a warm cache, {size} blocks (ms)", tab.evaluate(until_open, size)
            for name, times in (tool.edits(tab, size, _EDITS) if run == _RUNS else {}).items():
                yield from ((f"{name}, {size:,} blocks (ms)", time) for time in times)
    saver = tool.saver(size)
    yield from ((f"Save, {size:,} blocks (ms)", milliseconds(saver.save)) for _ in range(_SAVES))
    assert saver.is_stored()


def crowd(tool: Tool) -> Figures:
    """Each client saves a 50-block page of its own again as soon as it has an answer."""
    savers = [tool.saver(_SMALLEST) for _ in range(_CLIENTS)]
    start = perf_counter()

    def keep_saving(saver: Saver) -> list[float]:
        times = []
        while perf_counter() < start + _CROWD_SECONDS:
            with suppress(RefusedError):
                times.append(milliseconds(saver.save))
        return times

    with ThreadPoolExecutor(_CLIENTS) as pool:
        times = [time for own in pool.map(keep_saving, savers) for time in own]
    yield f"{_CLIENTS} clients: saves a second", len(times) / (perf_counter() - start)
    yield f"{_CLIENTS} clients: 95th percentile (ms)", quantiles(times, n=20)[-1]
    yield f"{_CLIENTS} clients: last saves not stored", sum(not saver.is_stored() for saver in savers)


def transfers(tool: Tool) -> Figures:
    trees = [tree(50, page) for page in range(1000)]
    for _ in range(_RUNS):
        with TemporaryDirectory() as scratch:
            importing, exporting = tool.transfer(trees, Path(scratch))
        yield "Import 1,000 pages (ms)", 1000 * importing
        yield "Export 1,000 pages (ms)", 1000 * exporting


def megabytes(pid: int) -> float:
    """Resident, in a process and its children."""
    table = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,rss="], text=True)
    rows = [[int(cell) for cell in line.split()] for line in table.splitlines()]
    return sum(size for own, parent, size in rows if pid in (own, parent)) / 1024


def installed_megabytes(tool: Tool) -> float:
    """A fresh virtual environment with the tool in it, compiled as pip leaves it. No browser is counted."""
    with TemporaryDirectory() as folder:
        subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, folder], check=True)
        install = ["uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", folder]
        subprocess.run([*install, tool.requirement], check=True)
        return sum(file.lstat().st_size for file in Path(folder).rglob("*")) / 2**20


def measure(tool: Tool, browser: Browser, sizes: list[int], *, editor_only: bool) -> Figures:
    start = perf_counter()
    with tool.running():
        yield "First start (ms)", 1000 * (perf_counter() - start)
        tool.load(sizes)
        for size in sizes:
            yield from in_the_editor(tool, browser, size)
        if editor_only:
            return
        yield from crowd(tool)
        yield from transfers(tool)
    for run in range(1, _RUNS + 1):
        start = perf_counter()
        with tool.running() as pid:
            yield "Restart (ms)", 1000 * (perf_counter() - start)
            if run == _RUNS:
                sleep(5)
                yield "Idle memory (MB)", megabytes(pid)
    yield "Install size (MB)", installed_megabytes(tool)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--label-studio", metavar="COMMAND", help="in a virtual environment of its own")
    parser.add_argument(
        "--sizes", type=int, nargs="+", default=[200, 1000, 5000], help="in blocks, besides 50"
    )
    parser.add_argument("--editor-only", action="store_true", help="only open, edit, re-parse and save")
    given = parser.parse_args()
    sizes = sorted({_SMALLEST, *given.sizes})
    rows: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with TemporaryDirectory() as own, TemporaryDirectory() as peers, sync_playwright() as playwright:
        tools: list[tuple[Tool, list[int]]] = [(WebDP(Path(own)), sizes)]
        if given.label_studio:
            tools.append(
                (LabelStudio(Path(peers), given.label_studio), [s for s in sizes if s <= _PEER_LIMIT])
            )
        browser = playwright.chromium.launch(**chromium.launch_options(""))
        for tool, its_sizes in tools:
            before = os.getloadavg()[0]
            for row, value in measure(tool, browser, its_sizes, editor_only=given.editor_only):
                rows[row][tool.name].append(value)
            print(f"{tool.name}: load {before:.1f} before, {os.getloadavg()[0]:.1f} after", flush=True)
    print("\n| Work | WebDP | Label Studio | Label Studio ÷ WebDP |\n|---|---|---|---|")
    for row, values in rows.items():
        ours, theirs = median(values[WebDP.name]), values[LabelStudio.name]
        peer = f"{median(theirs):,.1f} | {median(theirs) / ours if ours else 1:.3g}" if theirs else " | "
        print(f"| {row} | {ours:,.1f} | {peer} |")


if __name__ == "__main__":
    main()

"""Time capture beside SingleFile and a bare Playwright loop, and on long pages.

python benchmarks/capture_speed.py PAGES --single-file PATH_TO_ITS_COMMAND
"""

import argparse
import json
import os
import subprocess
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from loopback import NETWORK, NO_NAMES, serving
from playwright.sync_api import sync_playwright

from annotator.campaign import Workspace, adding, projects
from annotator.capture import chromium
from annotator.capture.browser import Browser
from annotator.capture.crawl import Target
from annotator.pipeline.gathering import Wishes


def ours(urls: list[str], scratch: Path) -> int:
    """From starting the browser to stored snapshots, blocks and suggestions."""
    with (
        Workspace(scratch) as workspace,
        projects.to_add_to(workspace, None) as project,
        Browser(NETWORK) as browser,
    ):
        outcomes = adding.add(workspace, project.id, map(Target, urls), browser, Wishes())
        return sum(outcome.state == "done" for outcome in outcomes)


def loop(urls: list[str], _: Path) -> int:
    """A new context for each page: load it, and take one DOM snapshot."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium.find(None), args=[NO_NAMES])
        for url in urls:
            context = browser.new_context()
            page = context.new_page()
            page.goto(url)
            context.new_cdp_session(page).send("DOMSnapshot.captureSnapshot", {"computedStyles": ["display"]})
            context.close()
    return len(urls)


def single_file(command: str, urls: list[str], scratch: Path) -> int:
    (scratch / "urls.txt").write_text("\n".join(urls))
    flags = [NO_NAMES, "--disable-background-networking", *["--no-sandbox"] * chromium.IS_ROOT]
    options = [f"--browser-executable-path={chromium.find(None)}", f"--browser-args={json.dumps(flags)}"]
    # What its browser cannot load it fetches from Node, which must be kept on loopback too.
    (scratch / "loopback.cjs").write_text(
        "globalThis.CloseEvent ??= class extends Event {};"  # Node.js 20 lacks it.
        "const real = fetch; globalThis.fetch = (url, ...rest) => "
        "/^(127.0.0.1|localhost)$/.test(new URL(url).hostname) ? real(url, ...rest) : Promise.reject(Error())"
    )
    environment = {**os.environ, "NODE_OPTIONS": "--require ./loopback.cjs"}
    subprocess.run(
        [command, "--urls-file=urls.txt", *options], cwd=scratch, env=environment, capture_output=True
    )
    return len(list(scratch.glob("*.html")))


def timed(work: Callable[[list[str], Path], int], urls: list[str]) -> tuple[float, int]:
    with TemporaryDirectory() as scratch:
        start = perf_counter()
        made = work(urls, Path(scratch))
        return perf_counter() - start, made


def long_page(blocks: int) -> str:
    sentence = "The harbour reopened after the storm, and the boats went out again at dawn."
    parts = (f"<p>{n}. {sentence}</p>" if n % 10 else f"<h2>Part {n}</h2>" for n in range(blocks))
    return f"<!doctype html><article>{''.join(parts)}</article>"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, help="a folder of HTML files")
    parser.add_argument("--single-file", help="SingleFile CLI's command")
    parser.add_argument("--count", type=int, default=100)
    given = parser.parse_args()
    tools = {"webdp": ours, "new-context loop": loop}
    if given.single_file:
        tools["SingleFile"] = lambda urls, scratch: single_file(given.single_file, urls, scratch)
    with serving(given.pages) as origin:
        urls = [f"{origin}/{page.name}" for page in sorted(given.pages.glob("*.html"))[::2][: given.count]]
        for name, work in tools.items():
            seconds, made = timed(work, urls)
            print(
                f"{name}: {seconds:.1f} s, {made} of {len(urls)} pages, {made / seconds:.2f} a second",
                flush=True,
            )
    with TemporaryDirectory() as folder, serving(Path(folder)) as origin:
        for blocks in (5, 500, 5000):
            Path(folder, "long.html").write_text(long_page(blocks))
            seconds, _ = timed(ours, [f"{origin}/long.html"])
            tracemalloc.start()
            timed(ours, [f"{origin}/long.html"])
            _, peak = tracemalloc.get_traced_memory()
            print(f"{blocks} blocks: {seconds:.1f} s, {peak / 2**20:.0f} MB in Python")
            tracemalloc.stop()


if __name__ == "__main__":
    main()

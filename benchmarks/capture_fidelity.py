"""Compare screenshots of snapshots with those of the pages: the sample pages, and any MHTML files.

python benchmarks/capture_fidelity.py [FILE.mhtml ...]
"""

import io
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from loopback import NETWORK, serving
from PIL import Image
from playwright.sync_api import Page, ViewportSize, sync_playwright

from annotator.capture import chromium, mhtml, sources
from annotator.capture.browser import Browser
from annotator.capture.snapshot import ASSET_FOLDER, Snapshot
from annotator.capture.tab import VIEWPORT_HEIGHT, VIEWPORT_WIDTH
from annotator.resources import SAMPLE_PAGES


def screenshot(tab: Page, url: str) -> Image.Image:
    tab.goto(url)
    return Image.open(io.BytesIO(tab.screenshot(full_page=True))).convert("RGB")


def frozen_screenshot(tab: Page, snapshot: Snapshot) -> Image.Image:
    with TemporaryDirectory() as scratch, serving(Path(scratch)) as origin:
        Path(scratch, ASSET_FOLDER).mkdir()
        Path(scratch, "index.html").write_text(snapshot.html, "utf-8")
        for name, body in snapshot.assets.items():
            Path(scratch, ASSET_FOLDER, name).write_bytes(body)
        return screenshot(tab, origin)


def alike(one: Image.Image, other: Image.Image) -> float:
    """The percentage of pixels that are exactly the same. Any that only one image has count as different."""
    shared = (0, 0, min(one.width, other.width), min(one.height, other.height))
    same = (np.asarray(one.crop(shared)) == np.asarray(other.crop(shared))).all(axis=2).sum()
    return float(100 * same / (max(one.width, other.width) * max(one.height, other.height)))


def main() -> None:
    with (
        Browser(NETWORK) as browser,
        serving(SAMPLE_PAGES / "pages") as origin,
        sync_playwright() as playwright,
    ):
        viewer = playwright.chromium.launch(**chromium.launch_options(playwright.chromium.executable_path))
        tab = viewer.new_page(viewport=ViewportSize(width=VIEWPORT_WIDTH, height=VIEWPORT_HEIGHT))
        urls = [f"{origin}/{page.name}" for page in sorted(SAMPLE_PAGES.glob("pages/*.html"))]
        cases = [(url, sources.from_url(url)) for url in urls]
        cases += [
            (path.resolve().as_uri(), mhtml.from_file(path, path.name)) for path in map(Path, sys.argv[1:])
        ]
        for url, source in cases:
            frozen = frozen_screenshot(tab, browser.capture(source))
            print(f"{source.name}: {alike(screenshot(tab, url), frozen):.2f}%", flush=True)


if __name__ == "__main__":
    main()

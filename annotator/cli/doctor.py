"""`webdp doctor`, and its checks of what pip cannot install."""

import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from annotator.cli import options
from annotator.discourse.errors import InputError

if TYPE_CHECKING:
    from annotator.campaign.recovery.checkup import Finding

_INSTALL = "Run `python -m annotator.cli.system`, or install"
_FONTS = {
    "Chinese": ("网页", "fonts-noto-cjk"),
    "Japanese": ("あん", "fonts-noto-cjk"),
    "Korean": ("한글", "fonts-noto-cjk"),
    "Arabic": ("عش", "fonts-noto-core"),
    "emoji": ("🚲🍞", "fonts-noto-color-emoji"),
}
# With no font for them, two characters are drawn as the same empty box.
_ARE_ALIKE = """pair => new Set([...pair].map(character => {
    const canvas = document.createElement("canvas"), pen = canvas.getContext("2d");
    pen.font = "32px sans-serif";
    pen.fillText(character, 10, 50);
    return canvas.toDataURL();
})).size === 1"""


@click.command()
@options.data
def doctor(data: Path | None) -> None:
    """Check the browser, fonts, database, backups and queue, and say how to mend each.

    It changes nothing. It exits with 1 if it finds a fault, but not for a warning.
    """
    from annotator.campaign.recovery import checkup

    has_fault = False
    for subject, state, text, remedy in chain(
        _browser(), _openmp(), checkup.examine(options.data_folder(data))
    ):
        colour = {"ok": "green", "warning": "yellow", "fault": "red"}[state]
        click.echo(f"{click.style(f'{state:<9}', fg=colour)}{subject:<10}{text}")
        if remedy:
            click.echo(f"{'':<19}{remedy}")
        has_fault |= state == "fault"
    sys.exit(int(has_fault))


def _browser() -> Iterator["Finding"]:
    from playwright.sync_api import Error, sync_playwright

    from annotator.campaign.recovery.checkup import Finding
    from annotator.capture import chromium

    try:
        with sync_playwright() as playwright:
            launch = chromium.launch_options(playwright.chromium.executable_path)
            browser = playwright.chromium.launch(**launch, timeout=30_000)
            tab, name = browser.new_page(), f"{launch['executable_path']} {browser.version}"
            missing = [script for script, (pair, _) in _FONTS.items() if tab.evaluate(_ARE_ALIKE, pair)]
    except InputError as error:
        yield Finding(
            "Browser", "fault", str(error), f"{_INSTALL} Chromium. WEBDP_BROWSER names the one to use."
        )
    except Error as error:
        remedy = f"{_INSTALL} Chromium, and name it in WEBDP_BROWSER. Its sandbox needs user namespaces."
        yield Finding("Browser", "fault", f"it does not start: {error.message.splitlines()[0]}", remedy)
    else:
        if chromium.IS_ROOT:
            remedy = "Run webdp as an ordinary user."
            yield Finding("Browser", "warning", f"{name} starts, but has no sandbox as root", remedy)
        else:
            yield Finding("Browser", "ok", f"{name} starts")
        if missing:
            packages = " ".join(dict.fromkeys(_FONTS[script][1] for script in missing))
            remedy = f"If your pages need them, install them. On Debian: `apt install {packages}`."
            yield Finding("Fonts", "warning", f"none for {', '.join(missing)}", remedy)
        else:
            yield Finding("Fonts", "ok", ", ".join(_FONTS))


def _openmp() -> Iterator["Finding"]:
    from annotator.campaign.recovery.checkup import Finding

    try:
        import lightgbm
    except (OSError, ImportError) as error:
        remedy = f"{_INSTALL} libgomp1 (Debian, Ubuntu), libgomp (Fedora) or libomp (Homebrew)."
        yield Finding("OpenMP", "fault", f"LightGBM does not load: {str(error).splitlines()[0]}", remedy)
    else:
        yield Finding("OpenMP", "ok", f"LightGBM {lightgbm.__version__} loads")

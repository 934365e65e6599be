"""Installs what pip cannot: a browser, and LightGBM's OpenMP. Run it as `python -m annotator.cli.system`."""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import suppress
from ctypes.util import find_library

from annotator.capture import chromium
from annotator.discourse.errors import InputError

_DOWNLOAD_HOST = "cdn.playwright.dev"


def main() -> None:
    for attempt in (_download_browser, _install_browser):
        if "WEBDP_BROWSER" not in os.environ and not chromium.installed() and not _downloaded():
            with suppress(OSError, subprocess.SubprocessError):
                attempt()
    try:
        chromium.find(None if chromium.installed() else _downloaded())
    except InputError as error:
        sys.exit(str(error))
    if sys.platform == "linux" and not find_library("gomp"):
        try:
            _install_packages("libgomp1")
        except (OSError, subprocess.SubprocessError):
            sys.exit("The parser needs OpenMP: install libgomp1 (Debian, Ubuntu) or libgomp (Fedora).")


def _downloaded() -> str | None:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        return shutil.which(playwright.chromium.executable_path)


def _download_browser() -> None:
    # Playwright would retry an unreachable host for minutes.
    socket.create_connection((_DOWNLOAD_HOST, 443), timeout=2).close()
    subprocess.run([sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"], check=True)


def _install_browser() -> None:
    _install_packages("chromium", "fonts-noto-cjk", "fonts-noto-core", "fonts-noto-color-emoji")


def _install_packages(*packages: str) -> None:
    apt = [*([] if chromium.IS_ROOT else ["sudo"]), shutil.which("apt-get") or "apt-get", "-qq", "-y"]
    print(f"Installing the system's {', '.join(packages)}.", file=sys.stderr)
    for action in (["update"], ["install", *packages]):
        subprocess.run([*apt, *action], check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    main()

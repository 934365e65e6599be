"""Finding, installing and starting Chromium. `python -m annotator.capture.chromium` installs it."""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from annotator.discourse.errors import InputError

_INSTALLED = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)
_DOWNLOAD_HOST = "cdn.playwright.dev"
_MISSING = (
    "No browser was found: install Chromium or Chrome (on Debian, `apt install chromium`), "
    "or set WEBDP_BROWSER to the path of one."
)
_IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


def launch_options(downloaded: str) -> dict[str, Any]:
    """Arguments for Playwright's `launch`. `downloaded` is where its own Chromium would be."""
    return {
        "executable_path": _find(downloaded),
        # Chromium cannot start its sandbox as root.
        "chromium_sandbox": not _IS_ROOT,
        "args": [
            # Neither name look-ups nor WebRTC's UDP would pass through a proxy.
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--webrtc-ip-handling-policy=disable_non_proxied_udp",
            "--force-webrtc-ip-handling-policy",
            "--disable-quic",
            "--disable-gpu",
        ],
    }


def install() -> str:
    """Make sure that there is a browser, and return its path."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        downloaded = playwright.chromium.executable_path
    for attempt in (_download, _install_package):
        if "WEBDP_BROWSER" not in os.environ and not _first_of(*_INSTALLED, downloaded):
            with suppress(OSError, subprocess.SubprocessError):
                attempt()
    return _find(downloaded)


def _first_of(*commands: str) -> str | None:
    return next(filter(None, map(shutil.which, commands)), None)


def _find(downloaded: str) -> str:
    if named := os.environ.get("WEBDP_BROWSER"):
        if path := _first_of(named):
            return path
        raise InputError(f"WEBDP_BROWSER is {named}, which is not a program.")
    if path := _first_of(*_INSTALLED, downloaded):
        return path
    raise InputError(_MISSING)


def _download() -> None:
    # Playwright retries an unreachable host for minutes.
    socket.create_connection((_DOWNLOAD_HOST, 443), timeout=3).close()
    subprocess.run([sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"], check=True)


def _install_package() -> None:
    if not Path("/usr/bin/apt-get").exists():
        return
    apt = ["apt-get", "-qq", "-y"] if _IS_ROOT else ["sudo", "apt-get", "-qq", "-y"]
    print("Installing the system's chromium package.", file=sys.stderr)
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "install", "chromium", "fonts-noto-cjk"], check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    try:
        install()
    except InputError as error:
        sys.exit(str(error))

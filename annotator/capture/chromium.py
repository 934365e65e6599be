"""Finding and starting Chromium."""

import os
import shutil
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
_MISSING = (
    "No browser was found: install Chromium or Chrome (on Debian, `apt install chromium`), "
    "or set WEBDP_BROWSER to the path of one."
)
_UNWANTED_FEATURES = (
    # This list replaces Playwright's own, so these of its entries are repeated.
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "DestroyProfileOnBrowserClose", "PaintHolding"),
    *("MediaRouter", "LensOverlay", "OptimizationHints", "NetworkTimeServiceQuerying", "AimEnabled"),
    *("PreconnectToSearch", "AvoidUnnecessaryBeforeUnloadCheckSync", "AvoidCorsURLLoaderRestartOnRedirect"),
    # Even a headless window starts renderers for its own toolbar, and one in reserve.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "PreloadTopChromeWebUI"),
    *("InitialWebUI", "WebUIReloadButton", "SpareRendererForSitePerProcess", "RenderDocument"),
    # A same-site frame can be read only if it shares the page's process.
    "OriginKeyedProcessesByDefault",
)
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


def launch_options(downloaded: str) -> dict[str, Any]:
    """Arguments for Playwright's `launch`. `downloaded` is where its own Chromium would be."""
    return {
        "executable_path": find(downloaded),
        # Chromium cannot start its sandbox as root.
        "chromium_sandbox": not IS_ROOT,
        "args": [
            # Neither name look-ups nor WebRTC's UDP would pass through a proxy.
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--webrtc-ip-handling-policy=disable_non_proxied_udp",
            "--force-webrtc-ip-handling-policy",
            "--disable-quic",
            "--disable-gpu",
            f"--disable-features={','.join(_UNWANTED_FEATURES)}",
        ],
    }


def installed() -> str | None:
    return next(filter(None, map(shutil.which, _INSTALLED)), None)


def find(downloaded: str | None) -> str:
    """The browser named in WEBDP_BROWSER, else one that is installed, else Playwright's download."""
    if named := os.environ.get("WEBDP_BROWSER"):
        if path := shutil.which(named):
            return path
        raise InputError(f"WEBDP_BROWSER is {named}, which is not a program.")
    if path := installed() or (downloaded and shutil.which(downloaded)):
        return path
    raise InputError(_MISSING)

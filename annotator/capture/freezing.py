"""Turning a loaded page into a snapshot: freeze it first, then measure the frozen copy."""

import asyncio
import html
import re
from contextlib import suppress
from urllib.request import DataHandler, Request

import msgspec
from playwright.async_api import Error as BrowserError

from annotator.capture import limits
from annotator.capture.live import Visit
from annotator.capture.snapshot import ASSET_FOLDER, CONTENT_POLICY, Snapshot, asset_name, asset_type
from annotator.capture.sources import SAVED_ORIGIN, Resource
from annotator.capture.tab import Paused, Tab
from annotator.capture.urls import page_address
from annotator.discourse.errors import InputError
from annotator.discourse.layout import Layout

_SLOT = re.compile(r"\x00(\d+)\x00")
_FROZEN_URL = "http://snapshot.invalid/"
# Larger style sheets are assets, so that a site's pages share them.
_LONGEST_INLINE_SHEET = 8000
_STILL = (
    "*,::before,::after{animation-duration:0s!important;animation-delay:0s!important;"
    "transition:none!important;scroll-behavior:auto!important}"
)


class _Frozen(msgspec.Struct, rename="camel"):
    too_large: bool = False
    start: str = ""
    title: str = ""
    sheets: list[str] = []
    body: str = ""
    files: list[str] = []
    missing_pictures: int = 0
    stated_url: str = ""


class FrozenPage(msgspec.Struct):
    url: str
    html: str
    assets: dict[str, bytes]
    missing_pictures: int
    had_scripts: bool


async def freeze(visit: Visit) -> FrozenPage:
    linked = [url for url, got in visit.responses.items() if got.request.resource_type == "stylesheet"]
    sheets = zip(linked, await asyncio.gather(*map(visit.download, linked)), strict=True)
    downloaded = {url: sheet.body.decode("utf-8-sig", errors="replace") for url, sheet in sheets if sheet}
    frozen = await _serialise(visit, downloaded)

    files = await asyncio.gather(*(_fetch(visit, url) for url in frozen.files))
    assets: dict[str, bytes] = {}
    names = [file and _keep(assets, file) for file in files]

    def filled(text: str, folder: str) -> str:
        return _SLOT.sub(lambda slot: f"{folder}{name}" if (name := names[int(slot[1])]) else "data:,", text)

    url = visit.tab.page.url
    if url.startswith(SAVED_ORIGIN):
        url = frozen.stated_url if re.fullmatch(r"https?://\S+", frozen.stated_url) else ""
    with suppress(ValueError):
        url = url and page_address(url)
    head = [f'<head><meta charset="utf-8"><title>{frozen.title}</title>']
    if url:
        head.append(f'<link rel="canonical" href="{html.escape(url)}">')
    for sheet in (*(sheet for sheet in frozen.sheets if sheet != _STILL), _STILL):
        if len(sheet) > _LONGEST_INLINE_SHEET:
            name = _keep(assets, Resource(filled(sheet, "").encode(), "text/css"))
            head.append(f'<link rel="stylesheet" href="{ASSET_FOLDER}/{name}">')
        else:
            head.append("<style>" + sheet.replace("</", r"<\/") + "</style>")
    page = f"{frozen.start}{''.join(head)}</head>{frozen.body or '<body></body>'}</html>"
    return FrozenPage(
        url, filled(page, f"{ASSET_FOLDER}/"), assets, frozen.missing_pictures, visit.loader.is_lively
    )


async def measure(tab: Tab, page: FrozenPage) -> Snapshot:
    """The tab stays on one empty page, into which each copy is written: navigating costs far more."""

    async def serve(paused: Paused) -> None:
        if paused["resourceType"] == "Document":
            headers = {"Content-Type": "text/html; charset=utf-8", "Content-Security-Policy": CONTENT_POLICY}
            await tab.answer(paused, 200, headers)
        else:
            name = paused["request"]["url"].rpartition("/")[2]
            await tab.answer(paused, 200, {"Content-Type": asset_type(name)}, page.assets.get(name, b""))

    await tab.intercept({"urlPattern": f"{_FROZEN_URL}*"}, serve)
    if tab.page.url != _FROZEN_URL:
        await tab.page.goto(_FROZEN_URL)
    layout = msgspec.json.decode(await tab.run("measure", page.html), type=Layout)
    return Snapshot(page.url, page.html, page.assets, layout, page.missing_pictures, page.had_scripts)


async def _serialise(visit: Visit, downloaded: dict[str, str]) -> _Frozen:
    """Frames that the page cannot read come first. Each document numbers its files on from the last."""
    tab, framed_sheets, frozen = visit.tab, list[str](), _Frozen()
    given = {"downloaded": downloaded, "maxNodes": limits.NODES, "scripted": visit.loader.is_lively}

    async def write(frame: str) -> _Frozen:
        reply = await tab.run("freeze", {**given, "earlierFiles": frozen.files, "frame": frame}, frame)
        return msgspec.json.decode(reply, type=_Frozen)

    for frame in await tab.closed_frames() if visit.loader.is_lively else []:
        with suppress(BrowserError, InputError):
            if (inner := await write(frame)).body:
                await tab.leave_on_frame(frame, inner.body)
                frozen, framed_sheets = inner, framed_sheets + inner.sheets
    frozen = await write("")
    if frozen.too_large:
        raise InputError(f"the page has over the limit of {limits.NODES:,} elements")
    frozen.sheets += framed_sheets
    return frozen


async def _fetch(visit: Visit, url: str) -> Resource | None:
    if not url.startswith("data:"):
        return await visit.download(url)
    try:
        with DataHandler().data_open(Request(url.replace("#", "%23"))) as data:
            return Resource(data.read(), data.headers.get_content_type())
    except ValueError:
        return None


def _keep(assets: dict[str, bytes], file: Resource) -> str:
    name = asset_name(file.body, file.media_type)
    assets[name] = file.body
    return name

"""The two corpora that the cutter learns from and is scored on, and the two scores."""

import argparse
import csv
import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from urllib.parse import urlsplit

import msgspec

from annotator.capture.browser import Browser
from annotator.capture.guard import Network
from annotator.capture.limits import TABS
from annotator.capture.saved import from_file
from annotator.discourse.blocks import Block, content_of, standalone
from annotator.discourse.errors import InputError
from annotator.discourse.layout import Layout
from annotator.discourse.scores import match
from annotator.formats import webdocs

ALL = "all"


@dataclass(frozen=True)
class Case:
    html: Path
    site: str
    kind: str


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("labelled", type=Path, help="a WebDocs dataset with pages/ and SOURCES.tsv")
    parser.add_argument("main_content", type=Path, help="train/ and dev/, with a .json beside each .html")
    parser.add_argument("--cache", type=Path, required=True, help="a folder that keeps the pages' layouts")
    return parser


def labelled(folder: Path, split: str) -> dict[Case, list[Block]]:
    with (folder / "SOURCES.tsv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["split"] == split]
    cases = [
        Case(
            folder / "pages" / f"{row['id']}.html",
            row["site"].removeprefix("www."),
            row["kind"].split("-")[0],
        )
        for row in rows
    ]
    return {case: webdocs.read(folder / split / f"{case.html.stem}.tsv") for case in cases}


def main_content(folder: Path, split: str) -> dict[Case, str]:
    texts = {}
    for path in sorted((folder / split).glob("*.json")):
        record = json.loads(path.read_bytes())
        site = urlsplit(record["url"] or "").netloc.removeprefix("www.") or path.stem
        texts[Case(path.with_suffix(".html"), site, record["page_type"])] = record["main_content"]
    return texts


def layouts(cases: Sequence[Case], cache: Path) -> dict[Case, Layout]:
    """Each page is captured offline, once. One that cannot be is named, and gets an empty layout."""

    def load(case: Case) -> Layout:
        path = cache / case.html.parent.name / f"{case.html.stem}.json"
        if not path.exists():
            try:
                layout = browser.capture(from_file(case.html)).layout
            except InputError as error:
                print(f"{case.html}: {error}", file=sys.stderr)
                return Layout("", [], [], [], 0, 0, "")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(msgspec.json.encode(layout))
        return msgspec.json.decode(path.read_bytes(), type=Layout)

    with Browser(Network(offline=True)) as browser, ThreadPoolExecutor(TABS) as pool:
        return dict(zip(cases, pool.map(load, cases), strict=True))


def kept_text(blocks: Iterable[Block], layout: Layout) -> str:
    contents = (content_of(block, None) for block in standalone(blocks, layout))
    return "\n".join(content.text for content in contents if not content.picture)


def block_f1(gold: dict[Case, list[Block]], found: dict[Case, list[Block]]) -> dict[str, float]:
    """By exact text, pooled over the pages of each kind. The blocks found must be standalone."""
    matched: Counter[str] = Counter()
    blocks: Counter[str] = Counter()
    for case, ours in found.items():
        for kind in (ALL, case.kind):
            matched[kind] += len(match(gold[case], ours))
            blocks[kind] += len(gold[case]) + len(ours)
    return {kind: 200 * matched[kind] / blocks[kind] for kind in sorted(blocks)}


def word_f1(gold: dict[Case, str], found: dict[Case, str]) -> dict[str, float]:
    """Between bags of lower-case words, averaged over the pages of each kind."""
    scores = defaultdict(list)
    for case, text in found.items():
        ours, theirs = (Counter(re.findall(r"\w+", side.lower())) for side in (text, gold[case]))
        words = ours.total() + theirs.total()
        for kind in (ALL, case.kind):
            scores[kind].append(200 * (ours & theirs).total() / words if words else 100)
    return {kind: mean(scores[kind]) for kind in sorted(scores)}


def show(title: str, cases: Iterable[Case], columns: dict[str, dict[str, float]]) -> None:
    """Print a Markdown table with a row for each kind of page."""
    pages = Counter(kind for case in cases for kind in (ALL, case.kind))
    print(f"\n| {title} | Pages | {' | '.join(columns)} |\n|---|{'--:|' * (len(columns) + 1)}")
    for kind, count in pages.most_common():
        print(f"| {kind} | {count} | {' | '.join(f'{scores[kind]:.1f}' for scores in columns.values())} |")

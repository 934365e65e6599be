"""Time screens and commands on generated projects.

    python benchmarks/screens.py --pages 300 30000

A screen is asked for over HTTP: the table has the first request of a new server, and the median of five more.
"""

import argparse
import os
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import large_project
from editor_speed import milliseconds
from editor_speed_tool import Client
from served import COMMAND, PROJECT, running

from annotator.campaign import Workspace, people, projects
from annotator.campaign.queues import assignments

Rows = Iterator[tuple[str, str]]

_LEADS_SCREENS = {
    "Page list": "",
    "Page list, filtered and sorted": "?state=submitted&sort=time&descending=1",
    "Search, a common word": "search?text=e",
    "Search, an absent word": "search?text=absent",
    "Search by structure": "search?relation=Caption&parent_kind=picture",
    "Agreement report": "agreement",
    "Disagreements": "agreement/disagreements",
    "Statistics": "statistics",
    "Adjudication queue": "adjudication",
    "Adjudication editor": "pages/1/adjudicate",
    "Assign": "plan",
    "Splits": "splits",
    "Practice": "practice",
    "Progress": "progress",
    "Export and import": "data",
    "Releases": "releases",
    "Guideline": "guideline",
    "People": "people",
    "Parser": "parser",
}
_COMMANDS = {
    "agreement": "agreement",
    **{
        f"export --format {kind}": f"export {kind} --skip-disputed --format {kind}"
        for kind in ("webdocs", "jsonl", "conllu", "markdown")
    },
    "export --format archive": "export archive --format archive",
    "release create": "release create v1 --skip-disputed",
    "personal-data": "personal-data",
    "score": "score webdocs webdocs",
    "import": "import webdocs --as Ann --data imported",
    "backup": "backup backup.sqlite",
    "restore": "restore backup.sqlite --data restored",
    "doctor": "doctor",
    "user list": "user list",
}
_ANNOTATORS_SCREENS = {"Queue": "", "Next page, in the editor": "next"}


def screens(data: Path, pages: int) -> Rows:
    with Workspace(data) as workspace, workspace.write() as session:
        projects.enrol(session, PROJECT, "Lead", "lead")
        for name, share in zip(large_project.PEOPLE, (0, 1), strict=True):
            own = [page + 1 for page in range(pages) if page % 2 == share or page % 5 == 0]
            assignments.assign(session, PROJECT, own, people.named(session, name).id)
        newcomer = projects.enrol(session, PROJECT, "Annotator")
        assignments.assign(session, PROJECT, range(1, pages // 2), newcomer.id)
    with running(data) as server:
        for name, paths in (("Lead", _LEADS_SCREENS), ("Annotator", _ANNOTATORS_SCREENS)):
            client = Client(server.origin)
            client.send("GET", server.link_for(name).removeprefix(server.origin))
            for screen, path in paths.items():
                ask = partial(client.send, "GET", f"/projects/{PROJECT}/{path}")
                first, *later = (milliseconds(ask) for _ in range(6))
                yield f"{screen} (ms)", f"{first:,.0f} / {median(later):,.0f}"


def commands(data: Path, scratch: Path) -> Rows:
    for shown, line in _COMMANDS.items():
        start = perf_counter()
        command = [*COMMAND, "--data", str(data), *line.split()]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=scratch) as process:
            _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, line
        yield f"`{shown}`", f"{perf_counter() - start:.1f} s, {usage.ru_maxrss / 1024:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pages", type=int, nargs="+", default=[300, 30_000])
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    table = defaultdict(list)
    for pages in given.pages:
        with TemporaryDirectory() as scratch:
            data = Path(scratch, "data")
            large_project.make(data, pages, given.seed)
            for row, cell in (*screens(data, pages), *commands(data, Path(scratch))):
                table[row].append(cell)
    print("| |", " | ".join(f"{pages:,} pages" for pages in given.pages), "|")
    print(f"|---|{'--:|' * len(given.pages)}")
    for row, cells in table.items():
        print(f"| {row} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()

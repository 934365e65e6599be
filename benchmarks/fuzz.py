"""Feed mutated input to the product's own readers, under a cap on memory.

    python benchmarks/fuzz.py --minutes 3 --keep findings

What is accepted is also stored, shown and exported. Anything but success or a clear refusal is a finding, and
so is an input that takes too long. `saved` lists and reads zip, WARC, WACZ and MHTML files.
"""

import argparse
import os
import resource
import signal
import sys
import time
import traceback
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from fuzz_readers import Readers

from annotator.campaign import Workspace, demo
from annotator.discourse.errors import InputError

READERS = ("webdocs", "jsonl", "archives", "saves", "saved")
_SLOW_SECONDS = 10


class TooSlow(BaseException):
    """It is no Exception, so that no reader can take it for a refusal."""


def _too_slow(*_: object) -> None:
    raise TooSlow


def fuzz(readers: Readers, reader: str, minutes: float, keep: Path | None) -> int:
    """Returns the number of findings. Each place that fails is printed once."""
    counts, places = Counter[str](), set[str]()
    deadline = time.monotonic() + 60 * minutes
    while time.monotonic() < deadline:
        name, raw = getattr(readers, f"make_{reader}")()
        (path := readers.scratch / name).write_bytes(raw)
        signal.setitimer(signal.ITIMER_PROF, _SLOW_SECONDS)
        try:
            counts["accepted" if getattr(readers, f"read_{reader}")(path) else "refused"] += 1
        except InputError:
            counts["refused"] += 1
        except (Exception, TooSlow) as error:
            counts["findings"] += 1
            ours = [frame for frame in traceback.extract_tb(error.__traceback__) if _is_ours(frame)]
            trail = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in ours[:-4:-1])
            if (place := f"{type(error).__name__} at {trail}") not in places:
                places.add(place)
                print(f"  {reader} {len(places)}: {place}: {str(error)[:120]!r}", flush=True)
                if keep:
                    keep.mkdir(parents=True, exist_ok=True)
                    (keep / f"{reader}-{len(places)}-{name}").write_bytes(raw)
        signal.setitimer(signal.ITIMER_PROF, 0)
    tally = ", ".join(f"{counts[kind]:,} {kind}" for kind in ("accepted", "refused", "findings"))
    print(f"{reader}: {counts.total():,} inputs: {tally}", flush=True)
    return counts["findings"]


def _is_ours(frame: traceback.FrameSummary) -> bool:
    return "annotator" in Path(frame.filename).parts


def main(readers: list[str], minutes: float, megabytes: int, seed: int, keep: Path | None) -> bool:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signal.signal(signal.SIGPROF, _too_slow)
    findings = 0
    with TemporaryDirectory() as scratch:
        with Workspace(Path(scratch, "demo")) as workspace:
            demo.prepare(workspace)
        # Only now, as Chromium reserves far more address space than it uses.
        resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))
        for reader in readers:
            made = Readers(workspace.folder, Path(scratch, reader), Random(seed))
            with made.workspace:
                findings += fuzz(made, reader, minutes, keep)
    return not findings


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--readers", nargs="+", choices=READERS, default=READERS)
    parser.add_argument("--minutes", type=float, default=3, help="for each reader")
    parser.add_argument("--megabytes", type=int, default=2048, help="of address space")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="for the inputs that were findings")
    sys.exit(not main(**vars(parser.parse_args())))

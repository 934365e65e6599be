"""Training a parser, and timing it. Each has a process and one thread, so that its costs are its own."""

import os
import re
import subprocess
import sys
from pathlib import Path
from time import process_time

from msgspec import Struct, msgpack
from msgspec.structs import replace

from annotator.discourse.blocks import standalone, unlabelled
from annotator.discourse.errors import InputError
from annotator.parsing import neural, tree
from annotator.report.outlines import Outline, outline_of

_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "RAYON")}
_REFUSED = 3


class Result(Struct, frozen=True):
    costs: dict[str, float]
    predictions: list[Outline] = []
    model: bytes = b""


class Training(Struct, frozen=True, tag=True):
    """With no settings, of boosted trees. Only the first seed's model is kept."""

    settings: neural.Settings | None
    seed: int
    pages: list[tree.Example]
    scored: list[tree.Example]


class Timing(Struct, frozen=True, tag=True):
    model: bytes
    pages: list[tree.Example]


def run_apart(task: Training | Timing, *, offline: bool) -> Result:
    command = [sys.executable, "-P", "-m", __name__, *["--offline"] * offline]
    ended = subprocess.run(
        command, input=msgpack.encode(task), capture_output=True, env=os.environ | _ONE_THREAD
    )
    if ended.returncode:
        said = ended.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise InputError(
            said if ended.returncode == _REFUSED else f"it ended with status {ended.returncode}. {said}"
        )
    return msgpack.decode(ended.stdout, type=Result)


def _train(task: Training, offline: bool) -> Result:
    parser: tree.Parser
    if task.settings:
        neural.encode(task.pages, task.settings, offline=offline)
        start = process_time()
        parser = neural.train(task.pages, replace(task.settings, seed=task.seed), offline=offline)
        parser.keeps_vectors = not task.settings.fine_tune
    else:
        start = process_time()
        parser = tree.train(task.pages, seed=task.seed)
    costs = {"training_seconds": process_time() - start} | _peak("training_megabytes")
    return Result(costs, _parse(parser, task.scored), b"" if task.seed else parser.to_bytes())


def _time(task: Timing, offline: bool) -> Result:
    parser = tree.Parser.from_bytes(task.model, offline=offline)
    # One block, so that what is only loaded when first used is not counted.
    _parse(parser, [replace(task.pages[0], blocks=task.pages[0].blocks[:1])])
    start = process_time()
    _parse(parser, task.pages)
    seconds = max(process_time() - start, 1e-6)
    return Result({"pages_a_second": len(task.pages) / seconds} | _peak("parsing_megabytes"))


def _parse(parser: tree.Parser, pages: list[tree.Example]) -> list[Outline]:
    return [
        outline_of(standalone(parser.complete(unlabelled(page.blocks), page.layout), page.layout))
        for page in pages
    ]


def _peak(name: str) -> dict[str, float]:
    """This process's most memory, where the system tells. On Linux, getrusage counts the parent's too."""
    status = Path("/proc/self/status")
    if status.exists() and (found := re.search(r"VmHWM:\s*(\d+)", status.read_text())):
        return {name: int(found[1]) / 2**10}
    if sys.platform == "darwin":
        import resource

        return {name: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20}
    return {}


def _main() -> None:
    # Only the result may go to standard output, whatever a library prints.
    with os.fdopen(os.dup(1), "wb") as output:
        os.dup2(2, 1)
        task, offline = (
            msgpack.decode(sys.stdin.buffer.read(), type=Training | Timing),
            "--offline" in sys.argv,
        )
        try:
            result = _train(task, offline) if isinstance(task, Training) else _time(task, offline)
        except InputError as error:
            print(error, file=sys.stderr)
            sys.exit(_REFUSED)
        output.write(msgpack.encode(result))


if __name__ == "__main__":
    _main()

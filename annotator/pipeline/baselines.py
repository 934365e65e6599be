"""Training several parsers on one dataset, over several seeds, and writing their scores side by side."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from hashlib import blake2b
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import DecodeError, msgpack
from msgspec.structs import replace

from annotator.discourse.blocks import kept, standalone
from annotator.discourse.errors import InputError, naming
from annotator.discourse.schema import WEBDP, Schema
from annotator.formats.jsonl import without_page
from annotator.parsing.neural import Settings
from annotator.parsing.tree import Example
from annotator.pipeline.runs import Result, Timing, Training, run_apart
from annotator.report.baselines import AGREEMENT, Baselines, Row, files, row_of
from annotator.report.comparison import Labelling, Pair
from annotator.report.outlines import outline_of

_MOST_TIMED = 15
_VARIANTS: dict[str, dict[str, Any]] = {
    "No sibling loss": {"sibling_loss": False},
    "GRU as global encoder": {"context": "gru"},
    "No global encoder": {"context": "none"},
    "Transformer as global encoder": {"context": "transformer"},
    "Biaffine classifier": {"classifier": "biaffine"},
    "MLP classifier": {"classifier": "mlp"},
    "No XPath": {"xpath": "none", "text": True},
    **{
        f"XPath {xpath.upper()}, {how}": {"xpath": xpath, "join": join}
        for xpath in ("ffn", "rnn")
        for join, how in (("concatenate", "concatenated"), ("linear", "linear combination"))
    },
    "No text": {"text": False, "fine_tune": False},
}


class Data(NamedTuple):
    training: Sequence[Example]
    scored: Sequence[Example]
    split: str
    """The name of the one that is scored."""
    agreement: Sequence[Pair] = ()
    schema: Schema = WEBDP


def variants(basic: Settings, encoders: Sequence[str] = ()) -> dict[str, Settings]:
    """The rows of the paper's table 7: the basic settings, and each that differs from them in one part."""
    changes = _VARIANTS | {f"Encoder {name}": {"encoder": name} for name in encoders}
    changed = {name: replace(basic, **change) for name, change in changes.items()}
    return {"Basic settings": basic} | {
        name: each for name, each in changed.items() if each != basic and (each.text or each.xpath != "none")
    }


def compare(
    data: Data,
    parsers: Mapping[str, Settings | None],
    folder: Path,
    *,
    ablations: Mapping[str, Settings] | None = None,
    seeds: int = 3,
    jobs: int = 1,
    offline: bool = False,
    tell: Callable[[str], None] = lambda _: None,
) -> Baselines:
    """No settings mean boosted trees. A run that the folder holds, of the same data and settings, is used."""
    ablations, runs = ablations or {}, _Runs(data, folder / "runs", offline)
    names = {settings: name for name, settings in (*parsers.items(), *ablations.items())}
    names |= {settings: name for name, settings in parsers.items()}

    def run(seed: int, settings: Settings | None) -> Result:
        with naming(f"{names[settings]}, seed {seed}"):
            return runs.of(settings, seed, is_timed=seed == 0 and settings in parsers.values())

    results: dict[tuple[int, Settings | None], Result] = {}
    pool = ThreadPoolExecutor(jobs)
    try:
        started = {pool.submit(run, *key): key for key in product(range(seeds), names)}
        for future in as_completed(started):
            seed, settings = started[future]
            results[seed, settings] = future.result()
            tell(f"Run {len(results)} of {len(started)} is done: {names[settings]}, seed {seed}.")
    finally:
        pool.shutdown(cancel_futures=True)

    def row(name: str, settings: Settings | None) -> Row:
        own = [results[seed, settings] for seed in range(seeds)]
        only = "subordinating" if settings and not settings.sibling_loss else ""
        pairs = [runs.pairs(result) for result in own]
        return row_of(name, pairs, data.schema, [result.costs for result in own], settings, only)

    found = Baselines(
        *(len(runs.training), len(runs.scored), data.split, seeds),
        [row(*each) for each in parsers.items()],
        row_of(AGREEMENT, [data.agreement], data.schema),
        [row(*each) for each in ablations.items()],
    )
    for name, body in files(found).items():
        (folder / name).write_bytes(body)
    return found


class _Runs:
    """Each is kept under a hash of all that it was given."""

    def __init__(self, data: Data, folder: Path, offline: bool) -> None:
        self.training, self.scored = (
            [replace(page, blocks=kept(page.blocks)) for page in pages if kept(page.blocks)]
            for pages in (data.training, data.scored)
        )
        if not self.training or not self.scored:
            raise InputError("Baselines need a page to learn from, and one to score on.")
        self._plain = [list(map(_without_layout, pages)) for pages in (self.training, self.scored)]
        self._golds = [Labelling("gold", "Gold", outline_of(page.blocks)) for page in self._plain[1]]
        self._folder, self._offline = folder, offline
        folder.mkdir(parents=True, exist_ok=True)

    def of(self, settings: Settings | None, seed: int, *, is_timed: bool) -> Result:
        training, scored = self._plain if settings else (self.training, self.scored)
        result = self._kept(Training(settings, seed, training, scored))
        if not is_timed:
            return replace(result, model=b"")
        count = min(_MOST_TIMED, len(scored))
        timing = Timing(result.model, [scored[at * len(scored) // count] for at in range(count)])
        return Result(result.costs | self._kept(timing).costs, result.predictions)

    def pairs(self, result: Result) -> list[Pair]:
        sides = zip(self.scored, self._golds, result.predictions, strict=True)
        return [
            Pair(number, page.name, gold, Labelling("model", "Model", outline))
            for number, (page, gold, outline) in enumerate(sides)
        ]

    def _kept(self, task: Training | Timing) -> Result:
        key = blake2b(msgpack.encode((version("webdp-annotator"), task)), digest_size=12).hexdigest()
        path = self._folder / f"{key}.msgpack"
        # A file that was cut short is made again.
        with suppress(FileNotFoundError, DecodeError):
            return msgpack.decode(path.read_bytes(), type=Result)
        result = run_apart(task, offline=self._offline)
        path.write_bytes(msgpack.encode(result))
        return result


def _without_layout(page: Example) -> Example:
    return Example(page.name, without_page(standalone(page.blocks, page.layout)), None)

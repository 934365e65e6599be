"""Comparing two WebDocs files, or two folders of them."""

from collections import Counter
from itertools import combinations
from pathlib import Path

from msgspec.structs import replace

from annotator.discourse.errors import InputError
from annotator.discourse.wording import listed
from annotator.formats import dataset, webdocs
from annotator.formats.dataset import Entry
from annotator.pipeline.batches import Outcome
from annotator.report.comparison import Labelling, Pair
from annotator.report.outlines import outline_of


def paired(gold: Path, predicted: Path) -> tuple[list[Pair], list[Outcome]]:
    """The documents that both have, and a word on each that was left out.

    Two files are compared whatever their names. A prediction need not keep the schema's rules.
    """
    golds, predictions = dataset.entries(gold), dataset.entries(predicted)
    outcomes: list[Outcome] = []
    if gold.is_file() and predicted.is_file():
        pairs = [(golds[0], predictions[0])]
    else:
        uses = Counter(entry.name for entry in golds) | Counter(entry.name for entry in predictions)
        left, right = ({_key(entry, uses): entry for entry in side} for side in (golds, predictions))
        pairs = [(entry, right[key]) for key, entry in left.items() if key in right]
        if not pairs:
            raise InputError(f"No document of {gold} has the name of one in {predicted}.")
        for mine, theirs, other in ((left, right, predicted), (right, left, gold)):
            if alone := [entry.name for key, entry in mine.items() if key not in theirs]:
                outcomes.append(Outcome("skipped", f"Not scored, as {other} lacks them: {listed(alone)}."))
    found: list[Pair] = []
    for one, other_one in pairs:
        try:
            sides = _labelling("Gold", one), _labelling("Predicted", other_one)
            found.append(Pair(len(found), one.name, *sides, split=one.split or other_one.split or ""))
        except InputError as error:
            outcomes.append(Outcome.of(error))
    return found, outcomes


def agreement_in(folder: Path, second: Path | None = None) -> tuple[list[Pair], list[Outcome]]:
    """A dataset's pages that were labelled twice.

    Unless a second labelling is named, it is a release's overlap/, else folders such as dev-second/.
    """
    if second is None and (folder / "overlap").is_dir():
        people = sorted(filter(Path.is_dir, (folder / "overlap").iterdir()))
        documents = {person: {_place(entry) for entry in dataset.entries(person)} for person in people}
        sides = [(a, b) for a, b in combinations(people, 2) if documents[a] & documents[b]]
    else:
        seconds = [second] if second else sorted(filter(Path.is_dir, folder.glob("*-second")))
        sides = [(folder, each) for each in seconds]
    pairs, failures, pages = [], [], dict[tuple[str, str], int]()
    for side in sides:
        found, outcomes = paired(*side)
        pairs += [replace(pair, page=pages.setdefault((pair.name, pair.split), len(pages))) for pair in found]
        failures += [outcome for outcome in outcomes if outcome.state == "failed"]
    return pairs, failures


def _place(entry: Entry) -> tuple[str, str | None]:
    return entry.name, entry.split


def _labelling(name: str, entry: Entry) -> Labelling:
    return Labelling(name, name, outline_of(webdocs.read(entry.path)))


def _key(entry: Entry, uses: Counter[str]) -> tuple[str, str | None]:
    """The split counts only for a name that a dataset uses twice."""
    return entry.name, entry.split if uses[entry.name] > 1 else None

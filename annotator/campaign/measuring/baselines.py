"""A project as the data that parsers are compared on."""

from sqlalchemy.orm import Session

from annotator.campaign import parsers
from annotator.campaign.measuring import agreement
from annotator.discourse.errors import InputError
from annotator.parsing.tree import Example
from annotator.pipeline.baselines import Data
from annotator.report.summary import by_assistance


def data_of(session: Session, project_id: int) -> Data:
    """Its settled pages. Agreement leaves out the pairs that saw suggestions, unless all did."""
    splits: dict[str, list[Example]] = {"train": [], "dev": [], "test": []}
    for page, example in parsers.settled_pages(session, project_id, test_too=True):
        splits[page.split or "train"].append(example)
    split = "test" if splits["test"] else "dev"
    if not splits["train"] or not splits[split]:
        raise InputError("Baselines need a settled page to learn from, and one in test/ or dev/ to score on.")
    found = agreement.measure(session, project_id)
    pairs = by_assistance(found.pairs).get("unassisted", found.pairs)
    return Data(splits["train"], splits[split], split, pairs, found.schema)

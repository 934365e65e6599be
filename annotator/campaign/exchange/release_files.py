"""What a release holds besides an export: the overlap, the report, the guideline and the revisions."""

from datetime import datetime
from pathlib import Path

import msgspec
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from annotator.campaign.exchange import exporting, labellings
from annotator.campaign.exchange.exporting import Wishes
from annotator.campaign.exchange.labellings import DAMAGE, Labelling
from annotator.campaign.exchange.standing import Summary
from annotator.campaign.labelling import feedback
from annotator.campaign.measuring import agreement
from annotator.discourse.errors import InputError
from annotator.discourse.wording import counted, listed
from annotator.formats.card import table
from annotator.formats.documents import Document
from annotator.formats.markdown import plain
from annotator.formats.writing import Writer
from annotator.report.figures import shown
from annotator.store.models import Annotation, Page, Project


def write(
    session: Session, project_id: int, folder: Path, name: str, moment: datetime, wishes: Wishes
) -> Summary:
    if wishes.with_drafts:
        raise InputError("A release cannot hold drafts.")
    project, called = session.get_one(Project, project_id), labellings.pseudonyms(session, project_id)
    with Writer(folder, wishes.format, project.schema) as writer:

        def pin(page: Page, labelling: Labelling, use: str) -> None:
            whose = {"annotator": called[labelling.author.id], "kind": labelling.kind}
            row = {"name": page.name, "split": page.split or "train", "in": use, **whose}
            writer.append(
                "revisions.jsonl", msgspec.json.encode({**row, "revision": labelling.number}) + b"\n"
            )

        summary = exporting.write_pages(
            session, project, writer, wishes, lambda each: pin(each.page, each.labelling, "splits")
        )
        is_scored = (Annotation.kind == "work") & feedback.SCORED.is_not(None)
        shared = select(Annotation.page_id).where(is_scored).group_by(Annotation.page_id)
        is_shared = Page.id.in_(shared.having(func.count() > 1))
        for page, sides in labellings.by_name(session, project_id, feedback.SCORED, is_scored, is_shared):
            for side in sides:
                try:
                    tree = side.submission(project.schema).tree
                except DAMAGE:
                    summary.damaged.append(page.name)
                    continue
                document = Document(labellings.about(page, assisted=side.assisted), tree)
                writer.aside(f"overlap/{called[side.author.id]}/", document, "webdocs")
                pin(page, side, "overlap")
        if summary.damaged:
            raise InputError(
                "A release is for good, so first remove these pages, whose stored data is damaged: {names}.",
                names=listed(list(dict.fromkeys(summary.damaged))),
            )
        for file, body in sorted(agreement.downloads(session, project_id, called).items()):
            writer.add(f"report/{file}", body)
        if project.guideline:
            writer.add("GUIDELINE.md", project.guideline.encode())
        stamp = {"name": name, "created": moment.isoformat(timespec="seconds") + "Z"}
        writer.conclude(_agreement(session, project_id), _preface(name, summary), release=stamp)
    return summary


def _preface(name: str, summary: Summary) -> str:
    left = f" It leaves out {counted(len(summary.disputed), 'page')} on which people differed."
    return f"This is the release **{plain(name)}**.{left if summary.disputed else ''}"


def _agreement(session: Session, project_id: int) -> str:
    measured = agreement.measure(session, project_id)
    total = measured.total
    if not total.documents:
        return "Not available: no page was labelled by more than one annotator."
    sides = {
        "Subordinating": total.subordinating,
        "Coordinating": total.coordinating,
        "Overall": total.overall,
    }
    rows = ((side, shown(scores.uas), shown(scores.las)) for side, scores in sides.items())
    return (
        f"On the {counted(total.documents, 'page')} that several annotators labelled, before any feedback, "
        f"block F1 is {shown(total.blocks.f1)}. Suggestions were shown on {measured.assisted_pages:,} of "
        f"them.\n\n{table(('Edges', 'UAS', 'LAS'), rows)}"
    )

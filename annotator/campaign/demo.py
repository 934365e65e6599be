"""The demo project: the sample pages, with finished work from two demo accounts."""

from collections.abc import Iterable

from sqlalchemy import select

from annotator.campaign import adding, pages, people, projects
from annotator.campaign.adjudicating import gold
from annotator.campaign.exchange import importing
from annotator.campaign.workspace import Workspace
from annotator.capture import saved
from annotator.capture.browser import Browser
from annotator.capture.guard import Network
from annotator.discourse.errors import InputError
from annotator.formats import dataset
from annotator.formats.dataset import Entry
from annotator.pipeline.batches import Outcome
from annotator.pipeline.gathering import Wishes
from annotator.resources import SAMPLE_PAGES
from annotator.store.models import Project, Setting

NAME = "Demo"
GUEST = "Demo guest"
FIRST_PAGE = "river-news"

_LABELLERS = {"Demo A": "train", "Demo B": "second"}
# These are left for the newcomer, so that their own labels are the ones that an export holds.
_UNLABELLED = (FIRST_PAGE, "bread-recipe")
_READY = "demo is ready"


def prepare(workspace: Workspace) -> tuple[str, int, int]:
    """The guest's sign-in token, and the ids of the demo's project and first page, made if need be."""
    with workspace.write() as session:
        project = session.scalar(select(Project).where(Project.is_demo))
        project = project or projects.create(session, NAME, is_demo=True)
        guest = projects.enrol(session, project.id, GUEST, "lead")
        is_ready = session.get(Setting, _READY) is not None
    if not is_ready:
        _fill(workspace, project)
    with workspace.write() as session:
        if not is_ready:
            chosen = people.named(session, next(iter(_LABELLERS)))
            for entry in dataset.entries(SAMPLE_PAGES / "second"):
                gold.make_gold(
                    session, pages.with_name(session, project.id, entry.name)[0], chosen.id, guest.id
                )
            session.add(Setting(name=_READY, value="yes"))
        first = pages.with_name(session, project.id, FIRST_PAGE)[0]
        return people.new_link(session, guest, signs_in=True), project.id, first.id


def _fill(workspace: Workspace, project: Project) -> None:
    files = sorted((SAMPLE_PAGES / "pages").glob("*.html"), key=lambda file: (file.stem != FIRST_PAGE, file))
    with Browser(Network(offline=True)) as browser:
        _insist(adding.add(workspace, project.id, map(saved.from_file, files), browser, Wishes()))
        for name, folder in _LABELLERS.items():
            found = dataset.entries(SAMPLE_PAGES / folder)
            entries = [Entry(entry.path, None) for entry in found if entry.name not in _UNLABELLED]
            _insist(importing.import_documents(workspace, project, name, entries, None, browser))


def _insist(outcomes: Iterable[Outcome]) -> None:
    for outcome in outcomes:
        if outcome.state == "failed":
            raise InputError(outcome.message)

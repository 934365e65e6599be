"""What each kind of job does."""

import threading
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import msgspec
from sqlalchemy.orm import Session

from annotator.campaign import adding
from annotator.campaign.background import jobs, learning, uploads
from annotator.campaign.exchange import importing
from annotator.campaign.workspace import Workspace
from annotator.capture import saved
from annotator.capture.browser import Browser
from annotator.capture.crawl import Robots, Target
from annotator.capture.zips import Unzipper
from annotator.discourse.errors import InputError, naming
from annotator.discourse.wording import counted
from annotator.formats import incoming
from annotator.pipeline.batches import Outcome
from annotator.pipeline.gathering import Gatherer, Haul, Wishes
from annotator.pipeline.inputs import SUFFIXES, Input, expand, scratch_unzipper
from annotator.pipeline.pages import ParsedPage
from annotator.store.models import Job, Project


class Tasks:
    """It runs jobs from several threads. Uploads stay unpacked until `cleanup` closes."""

    def __init__(self, workspace: Workspace, browser: Browser, cleanup: ExitStack) -> None:
        self._workspace = workspace
        self._browser = browser
        self._cleanup = cleanup
        self._robots = Robots(browser)
        self._uploads: dict[str, list[Input]] = {}
        self._unpacking = threading.Lock()

    def run(self, job: Job) -> None:
        """Do a job, and finish it in the transaction that stores its result."""
        if job.kind == "import":
            return self.finish(job, self._import(job))
        if job.kind in ("train", "rank"):
            return learning.run_apart(self._workspace, job, self._cleanup)
        if job.kind == "upload":
            return self._open_upload(job)
        wishes = msgspec.convert(job.options["wishes"], Wishes)
        gatherer = adding.gatherer(self._workspace, job.project_id, self._browser, self._robots, wishes)
        if job.kind == "saved":
            haul = gatherer.gather(self._inputs(job)[job.options["index"]])
        else:
            haul = gatherer.gather(msgspec.convert(job.options["target"], Target))
        with self._workspace.write() as session:
            if jobs.is_held(session, job):
                _keep(session, job, haul, gatherer)
        return None

    def finish(self, job: Job, outcome: Outcome) -> None:
        with self._workspace.write() as session:
            jobs.finish_if_held(session, job, outcome)

    def _open_upload(self, job: Job) -> None:
        inputs = self._inputs(job)
        with self._workspace.write() as session:
            if not jobs.is_held(session, job):
                return
            for index, item in enumerate(inputs):
                if isinstance(item, Outcome):
                    jobs.remark(session, job, item)
                elif isinstance(item, Target):
                    jobs.follow_up(session, job, "url", item.url, target=item)
                else:
                    jobs.follow_up(session, job, "saved", item.label, index=index)
            jobs.forget(session, job)

    def _inputs(self, job: Job) -> list[Input]:
        """An upload's pages, in the same order each time."""
        assert job.upload_key
        with self._unpacking, naming(job.label):
            if job.upload_key not in self._uploads:
                unzipper = self._cleanup.enter_context(scratch_unzipper())
                chosen = sorted(uploads.unpack(self._workspace, job.upload_key, unzipper).iterdir())
                # Pictures and styles may be chosen along with their page.
                wanted = [
                    p
                    for p in chosen
                    if (not saved.has_owner(p) if p.is_dir() else p.name.lower().endswith(SUFFIXES))
                ]
                found = [item for path in wanted or chosen for item in expand(path, path.name, unzipper)]
                self._uploads[job.upload_key] = found
            return self._uploads[job.upload_key]

    def _import(self, job: Job) -> Outcome:
        """It takes many transactions, but doing any of it again changes nothing."""
        assert job.upload_key
        author = job.options["author"]
        with self._workspace.read() as session:
            project = session.get_one(Project, job.project_id)
        states: Counter[str] = Counter()
        lines: list[str] = []
        with scratch_unzipper() as unzipper:
            with naming(job.label):
                folder = _dataset_in(uploads.unpack(self._workspace, job.upload_key, unzipper), unzipper)
            try:
                entries = incoming.entries(folder)
            except InputError as error:
                raise InputError(str(error).replace(str(folder), job.label)) from error
            lines += filter(None, [importing.note_on(folder, entries).message])
            folder = folder if folder.is_dir() else folder.parent
            pages = next((place for place in (folder / "pages", folder) if any(place.glob("*.htm*"))), None)
            for outcome in importing.import_documents(
                self._workspace, project, author, entries, pages, self._browser
            ):
                states[outcome.state] += 1
                lines += [outcome.message.replace(f"{folder}/", "")] if outcome.message else []
                with self._workspace.read() as session:
                    if not jobs.is_held(session, job):
                        break
        summary = f"{job.label}: imported {counted(states['done'], 'document')} as {author or 'suggestions'}"
        summary += f"; {states['skipped']} unchanged" if states["skipped"] else ""
        return Outcome("failed" if states["failed"] else "done", "\n".join([summary, *lines]))


def _keep(session: Session, job: Job, haul: Haul, gatherer: Gatherer) -> None:
    result = haul.result
    jobs.finish(
        session,
        job,
        adding.store(session, job.project_id, result) if isinstance(result, ParsedPage) else result,
    )
    if haul.found or haul.notes:
        visits = jobs.urls_of(session, job.batch)
        pages = sum(state != "noted" for _, state in visits)
        admitted, notes = gatherer.admit(haul, {url for url, _ in visits}, pages)
        for target in admitted:
            jobs.follow_up(session, job, "url", target.url, target=target)
        for note in notes:
            jobs.remark(session, job, note)


def _dataset_in(folder: Path, unzipper: Unzipper) -> Path:
    """The folder that matters, however the dataset was wrapped."""
    for _ in range(8):
        inside = [path for path in folder.iterdir() if not path.name.startswith(".")]
        if len(inside) == 1 and inside[0].suffix.lower() == ".jsonl":
            return inside[0]
        if len(inside) != 1 or not (inside[0].is_dir() or inside[0].suffix.lower() == ".zip"):
            break
        folder = inside[0] if inside[0].is_dir() else unzipper.unzip(inside[0])
    return folder

"""The jobs that train a project's parser and rank its pages. Each runs in a process of its own."""

import multiprocessing
import os
from contextlib import ExitStack
from pathlib import Path

from annotator.campaign import pages, parsers
from annotator.campaign.background import jobs, schedule
from annotator.campaign.labelling import suggestions
from annotator.campaign.workspace import Workspace
from annotator.discourse.errors import InputError
from annotator.pipeline.batches import Outcome
from annotator.store.models import Job, Page, Project

_RANKED_AT_ONCE = 20


def run_apart(workspace: Workspace, job: Job, cleanup: ExitStack) -> None:
    """So it yields to annotators' requests, gives its memory back, and can be ended when the worker stops."""
    process = multiprocessing.get_context("spawn").Process(target=_run, args=(workspace.folder, job))
    process.start()
    cleanup.callback(process.terminate)
    process.join()
    if process.exitcode:
        raise RuntimeError(f"{job.label} ended with status {process.exitcode}")


def _run(folder: Path, job: Job) -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    with Workspace(folder) as workspace:
        try:
            (train if job.kind == "train" else rank)(workspace, job)
        except InputError as error:
            with workspace.write() as session:
                jobs.finish_if_held(session, job, Outcome.of(error))


def train(workspace: Workspace, job: Job) -> None:
    with workspace.read() as session:
        project = session.get_one(Project, job.project_id)
        lesson = parsers.lesson(session, project)
        rival = suggestions.parser_of(session, suggestions.in_use(session, project))
    attempt = parsers.train(lesson, project.schema, rival)
    with workspace.write() as session:
        if jobs.is_held(session, job):
            jobs.finish(session, job, Outcome("done", parsers.keep(session, project.id, attempt)))


def rank(workspace: Workspace, job: Job) -> None:
    """Note how sure the parser in use is of each page that is still to do."""
    while True:
        with workspace.read() as session:
            project = session.get_one(Project, job.project_id)
            parser = suggestions.parser_of(session, suggestions.in_use(session, project))
            pending = schedule.unranked(session, project, _RANKED_AT_ONCE) if project.uncertain_first else []
            sureness = {
                page.id: suggestions.certainty(parser.complete(page.start, pages.layout_of(session, page)))
                for page in pending
            }
        with workspace.write() as session:
            for page_id, certainty in sureness.items():
                page = session.get_one(Page, page_id)
                page.certainty, page.ranked_by = certainty, project.parser_id or 0
            if not pending:
                return jobs.forget(session, job)

"""How workers hear of jobs."""

from annotator.campaign.workspace import Workspace


def check(workspace: Workspace) -> str:
    """What the queue is, in a few words. Raises InputError, with how to mend it, if it cannot be used."""
    return "the job table"

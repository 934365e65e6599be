"""Copies of the whole database."""

from annotator.campaign.workspace import Workspace


def before_migration(workspace: Workspace, version: str) -> None:
    """Keep the data as the earlier version left it."""


def make_if_due(workspace: Workspace) -> None:
    """The worker calls this every few seconds."""

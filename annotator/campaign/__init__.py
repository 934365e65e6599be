"""What people do: add pages, label them, measure, exchange. Services take a session or the workspace."""

from sqlalchemy.orm import Session

from annotator.campaign.workspace import Workspace
from annotator.store.models import Job, Page, Project, Role, User

__all__ = ["Job", "Page", "Project", "Role", "Session", "User", "Workspace"]

"""The tables. A change here needs a migration in migrations/versions."""

from annotator.store.models import derived, releases, splits
from annotator.store.models.accounts import Link, User
from annotator.store.models.annotations import Annotation, Kind, Revision, Skip
from annotator.store.models.assignments import Assignment
from annotator.store.models.base import Base, Blob, Setting, now
from annotator.store.models.jobs import Job, JobState
from annotator.store.models.pages import Asset, Page
from annotator.store.models.projects import Membership, Project, Role, TrainedParser
from annotator.store.models.tokens import Token

__all__ = [
    "Annotation",
    "Asset",
    "Assignment",
    "Base",
    "Blob",
    "Job",
    "JobState",
    "Kind",
    "Link",
    "Membership",
    "Page",
    "Project",
    "Revision",
    "Role",
    "Setting",
    "Skip",
    "Token",
    "TrainedParser",
    "User",
    "derived",
    "now",
    "releases",
    "splits",
]

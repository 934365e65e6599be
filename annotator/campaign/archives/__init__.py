"""A whole project in one zip: a header, and a file of JSON Lines for each table."""

from annotator.campaign.archives.reading import is_archive, load
from annotator.campaign.archives.storing import Loaded
from annotator.campaign.archives.writing import file_in, write

__all__ = ["Loaded", "file_in", "is_archive", "load", "write"]

"""A whole project in one zip: a header, and a file of JSON Lines for each table."""

from annotator.campaign.exchange.archives.reading import is_archive, load
from annotator.campaign.exchange.archives.storing import Loaded
from annotator.campaign.exchange.archives.writing import file_in, write

__all__ = ["Loaded", "file_in", "is_archive", "load", "write"]

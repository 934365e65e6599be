"""How much a source may cost. Each limit is far above real pages, and docs/capture.md lists them."""

from annotator.discourse.errors import InputError

MEGABYTE = 2**20

DOCUMENT_BYTES = 50 * MEGABYTE
"""One HTML file, picture or sitemap."""
DOWNLOAD_BYTES = 200 * MEGABYTE
"""All that one page loads, or one MHTML file."""
ARCHIVE_BYTES = 4000 * MEGABYTE
ARCHIVE_FILES = 100_000
NODES = 200_000
LINES = 30_000
BLOCKS = 10_000
SECONDS = 45.0
LOAD_SECONDS = 15.0
"""After this, a page is taken as it stands, without whatever is still loading."""
SETTLE_SECONDS = 8.0
WAIT_SECONDS = 60
"""The longest Retry-After or Crawl-delay that is waited for."""
TABS = 3
"""How many pages are captured at once."""


def check_bytes(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"it is over the limit of {limit // MEGABYTE:,} MB")

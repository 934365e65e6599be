"""How much one page may cost. Each limit is far above real pages, and docs/capture.md lists them."""

MEGABYTE = 2**20

DOCUMENT_BYTES = 50 * MEGABYTE
DOWNLOAD_BYTES = 200 * MEGABYTE
ARCHIVE_BYTES = 2000 * MEGABYTE
ARCHIVE_FILES = 100_000
NODES = 200_000
BLOCKS = 10_000
SECONDS = 45.0
LOAD_SECONDS = 15.0
"""After this, a page is taken as it stands, without whatever is still loading."""
SETTLE_SECONDS = 8.0
TABS = 3
"""How many pages are captured at once."""

"""How much one page may cost. Each limit is far above real pages, and docs/capture.md lists them."""

MEGABYTE = 2**20

DOCUMENT_BYTES = 50 * MEGABYTE
DOWNLOAD_BYTES = 200 * MEGABYTE
NODES = 200_000
BLOCKS = 10_000
SECONDS = 45.0
LOAD_SECONDS = 15.0
"""After this, a page is taken as it stands, without whatever is still loading."""
SETTLE_SECONDS = 8.0

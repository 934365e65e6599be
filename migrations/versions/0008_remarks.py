"""How many of a submission's blocks have a note or an unsure mark."""

import json
import zlib

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("revisions", sa.Column("remarks", sa.Integer(), nullable=False, server_default="0"))
    op.create_index("ix_revisions_remarks", "revisions", ["remarks"])
    database = op.get_bind()
    trees = sa.text("SELECT annotation_id, number, tree FROM revisions WHERE tree IS NOT NULL")
    counts = [
        {"id": annotation_id, "number": number, "n": n}
        for annotation_id, number, tree in database.execute(trees)
        if (n := sum(bool(b.get("note") or b.get("unsure")) for b in json.loads(zlib.decompress(tree))))
    ]
    if counts:
        change = "UPDATE revisions SET remarks = :n WHERE annotation_id = :id AND number = :number"
        database.execute(sa.text(change), counts)

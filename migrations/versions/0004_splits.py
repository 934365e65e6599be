"""Splits, removals that can be undone, and the index of the page list."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "split_plans",
        sa.Column("project_id", sa.Integer(), sa.ForeignKey("projects.id"), primary_key=True),
        *(sa.Column(split, sa.Double(), nullable=False) for split in ("train", "dev", "test")),
        sa.Column("seed", sa.Integer(), nullable=False),
        sa.Column("keeps_sources", sa.Boolean(), nullable=False),
        sa.Column("keeps_duplicates", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "signatures",
        sa.Column("page_id", sa.Integer(), sa.ForeignKey("pages.id"), primary_key=True),
        sa.Column("hashes", sa.LargeBinary(), nullable=False),
    )
    op.add_column("pages", sa.Column("removal", sa.Integer()))
    listed = ["split", "batch", "is_overlap", "removal", "block_count", "source", "title", "name", "url"]
    op.create_index("ix_pages_listed", "pages", ["project_id", "is_removed", "id", *listed])

"""Assignments."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "assignments",
        sa.Column("page_id", sa.Integer(), sa.ForeignKey("pages.id"), primary_key=True),
        sa.Column("user_id", sa.Integer(), sa.ForeignKey("users.id"), primary_key=True, index=True),
        sa.Column("kind", sa.String(), nullable=False),
    )

"""Parsers that a lead brought as files."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("parsers", sa.Column("file_name", sa.String(), nullable=True))

"""What reports and search keep. It is filled in when it is first needed."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    for table, first, second in (
        ("outlines", sa.Column("outline", sa.LargeBinary(), nullable=False), None),
        (
            "sieves",
            sa.Column("shapes", sa.String(), nullable=False),
            sa.Column("signature", sa.LargeBinary(), nullable=False),
        ),
        (
            "parses",
            sa.Column("parser", sa.String(), primary_key=True),
            sa.Column("outline", sa.LargeBinary()),
        ),
    ):
        op.create_table(
            table,
            sa.Column(
                "page_id", sa.Integer(), sa.ForeignKey("pages.id", ondelete="CASCADE"), primary_key=True
            ),
            sa.Column("annotation_id", sa.Integer(), primary_key=True),
            sa.Column("number", sa.Integer(), primary_key=True),
            *(column for column in (first, second) if column is not None),
        )

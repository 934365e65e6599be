"""Assignments, practice and gold checks."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _key(table: str, *, index: bool = False) -> sa.Column[int]:
    return sa.Column(
        f"{table}_id", sa.Integer(), sa.ForeignKey(f"{table}s.id"), primary_key=True, index=index
    )


def upgrade() -> None:
    op.create_table(
        "assignments",
        _key("page"),
        _key("user", index=True),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
    )
    op.create_table("handouts", _key("page"), _key("user"), sa.Column("kind", sa.String(), nullable=False))
    op.create_table(
        "standards",
        _key("project"),
        sa.Column("pass_mark", sa.Double(), nullable=False),
        sa.Column("check_every", sa.Integer(), nullable=False),
    )
    op.create_table("practice_pages", _key("page"))
    op.create_table(
        "trainees",
        _key("project"),
        _key("user"),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("passed", sa.String()),
    )

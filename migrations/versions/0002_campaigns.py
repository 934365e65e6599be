"""Guidelines, overlap, batches, feedback and effort."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for table, name in (("projects", "suggests_everywhere"), ("pages", "is_overlap")):
        op.add_column(table, sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false()))
    for table, name in (("projects", "guideline"), ("pages", "batch")):
        op.add_column(table, sa.Column(name, sa.String(), nullable=False, server_default=""))
    for name in ("seconds", "suggested", "changed"):
        op.add_column("annotations", sa.Column(name, sa.Integer(), nullable=False, server_default="0"))
    op.add_column("annotations", sa.Column("blind", sa.Integer()))
    op.add_column("annotations", sa.Column("return_note", sa.String()))

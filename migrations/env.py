"""Alembic runs this with the connection that annotator.store.database gives it."""

from alembic import context

from annotator.store.models import Base

# The metadata gives constraints the names that they have in a new database.
context.configure(
    connection=context.config.attributes["connection"], target_metadata=Base.metadata, render_as_batch=True
)
with context.begin_transaction():
    context.run_migrations()

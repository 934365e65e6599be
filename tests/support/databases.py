"""Throw-away databases, on the PostgreSQL server that the tests are given."""

import os
import secrets
from contextlib import ExitStack, contextmanager

from sqlalchemy import make_url

from annotator.store.database import Database

SERVER = os.environ.get("WEBDP_TEST_DATABASE_URL", "")
"""Its user must be able to make databases. The one that it names is not changed."""


class Maker(ExitStack):
    def __enter__(self):
        import psycopg

        self.server = self.enter_context(psycopg.connect(SERVER, autocommit=True))
        url = self.enter_context(self.database(empty=True))
        Database(url).close()
        self._template = make_url(url).database
        return self

    @contextmanager
    def database(self, empty=False):
        """The URL of a new database, which has the tables unless it is to be empty."""
        name = f"webdp_test_{secrets.token_hex(6)}"
        self.server.execute(f"CREATE DATABASE {name} TEMPLATE {'template0' if empty else self._template}")
        try:
            yield make_url(SERVER).set(database=name).render_as_string(hide_password=False)
        finally:
            self.server.execute(f"DROP DATABASE {name} WITH (FORCE)")

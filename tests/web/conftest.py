import pytest
from support.trees import story, write

from annotator.campaign import people, projects
from annotator.web.app import create_app


class Person:
    """A signed-in client that sends its CSRF token."""

    def __init__(self, app, workspace, name):
        self.client = app.test_client()
        with workspace.write() as session:
            token = people.new_link(session, people.named(session, name), signs_in=True)
        self.client.get(f"/join/{token}")
        self.csrf = self.client.get("/api/session").json["csrf"]

    def send(self, method, url, **options):
        return self.client.open(
            url, method=method, headers={"X-CSRFToken": self.csrf}, buffered=True, **options
        )


@pytest.fixture
def app(workspace, webdp, tmp_path):
    """Project 1 has page 1, which Ann submitted; Lee leads it, and Bo is in it. Sam leads project 2."""
    webdp("import", write(tmp_path / "bridge.tsv", story("Parallel&Contrast")), "--as", "Ann")
    with workspace.write() as session:
        projects.enrol(session, 1, "Bo")
        projects.enrol(session, 1, "Lee", "lead")
        projects.enrol(session, projects.create(session, "Other").id, "Sam", "lead")
    return create_app(workspace)


@pytest.fixture
def person(app, workspace):
    return lambda name: Person(app, workspace, name)

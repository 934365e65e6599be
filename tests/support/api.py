"""A project to call the API on, and a client that holds every answer to the OpenAPI document."""

import re

from jsonschema_rs import Draft202012Validator

from annotator.campaign import people, projects
from support.trees import story, write


def seed(workspace, webdp, folder):
    """Ann (1) and Bo (2) differ on page 1 and agree on page 2. Lee (3) leads, and Olu (4) is the owner."""
    for name, relation in (("Ann", "Narration"), ("Bo", "Parallel&Contrast")):
        write(folder / name / "bridge.tsv", story(relation))
        write(folder / name / "road.tsv", story(subject="road (ann@example.org)"))
        webdp("import", folder / name, "--as", name)
    with workspace.write() as session:
        projects.enrol(session, 1, "Lee", "lead")
        people.make_owner(session, "Olu", "no password matches this")


class Script:
    def __init__(self, app, token):
        self.client, self.headers = app.test_client(), {"Authorization": f"Bearer {token}"}
        self.api = self.client.get("/api/openapi.json").json

    def __call__(self, method, path, body=None, status=200, **options):
        """A path is within project 1, unless it begins with /api."""
        url = path if path.startswith("/api") else f"/api/projects/1{path}"
        options |= {} if body is None else {"json": body}
        response = self.client.open(url, method=method, headers=self.headers, buffered=True, **options)
        assert response.status_code == status, response.text
        if status == 200:
            schema = self._answers(method, url)[response.mimetype].get("schema")
        else:
            schema = {"$ref": "#/components/schemas/Failure"}
        if schema:
            Draft202012Validator({**schema, "components": self.api["components"]}).validate(response.json)
        return response.json if schema else response.data

    def _answers(self, method, url):
        [found] = (
            methods[method.lower()]
            for path, methods in self.api["paths"].items()
            if re.fullmatch(re.sub(r"\{\w+\}", r"\\d+", path), url.partition("?")[0])
        )
        return found["responses"]["200"]["content"]

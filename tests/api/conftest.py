import pytest
from support.api import Script, seed

from annotator.web.app import create_app


@pytest.fixture
def app(workspace, webdp, tmp_path):
    seed(workspace, webdp, tmp_path)
    return create_app(workspace)


@pytest.fixture
def script(app, webdp):
    return lambda name: Script(app, webdp("token", "create", name, "test").stdout.strip())

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

from support.api import seed

MANUAL = Path(__file__).parents[2] / "docs/api.md"
RUNNERS = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"]}


def test_the_manuals_examples_work(workspace, webdp, serve, tmp_path):
    seed(workspace, webdp, tmp_path)
    webdp("import", tmp_path / "Ann", "--as", "Bo")
    token = webdp("token", "create", "Lee", "manual").stdout.strip()
    environment = {**os.environ, "WEBDP_URL": serve("--offline").origin, "WEBDP_TOKEN": token}
    said = ""
    for language, code in re.findall(r"^```(\w*)\n(.*?)^```", MANUAL.read_text(), re.DOTALL | re.MULTILINE):
        ran = subprocess.run(
            [*RUNNERS[language], code], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert ran.returncode == 0, ran.stdout + ran.stderr
        said += ran.stdout
    assert "/join/" in said
    assert "added as “ferry”" in said
    assert re.search("^[0-9a-f]{64}$", said, re.MULTILINE)
    assert zipfile.is_zipfile(tmp_path / "dataset.zip")

"""`webdp serve` as a process of its own."""

import os
import re
import subprocess
import sys
import time


class Server:
    def __init__(self, data, *options, **environment):
        self.data, self.options, self.environment = data, options, environment
        self.port = 0
        self.start()

    def start(self):
        """Start it, on the port that it had before. `link` is the one that it prints."""
        command = [
            sys.executable,
            "-m",
            "annotator.cli",
            "serve",
            "--data",
            self.data,
            "--port",
            str(self.port),
        ]
        self.process = subprocess.Popen(
            [*command, *self.options],
            stdout=subprocess.PIPE,
            text=True,
            env={**os.environ, **self.environment},
        )
        found = next(
            filter(None, (re.search(r"(http://[^/]+:(\d+))\S*", line) for line in self.process.stdout))
        )
        self.link, self.origin, self.port = found[0], found[1], int(found[2])

    def stop(self, kill=False):
        self.process.kill() if kill else self.process.terminate()
        self.process.wait()
        self.process.stdout.close()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)

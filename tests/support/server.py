"""Runs `planlab serve` on a free loopback port."""

import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import httpx2

PLANLAB = Path(sys.executable).with_name("planlab")
PASSWORD = "correct horse battery"
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def fetch(url, data=None):
    with _DIRECT.open(url, data, timeout=30) as response:
        return response.url, response.read().decode()


def environment(**variables):
    """This process's environment, with only the given variables to configure Planlab."""
    left_out = ("PLANLAB_", "OPENAI_", "DATABASE_URL", "PYTHONPATH")
    return {name: value for name, value in os.environ.items() if not name.startswith(left_out)} | variables


class Server:
    """A server that runs for the length of a `with` block. Its data and its log are in `folder`.

    It has one worker, unless PLANLAB_WORKERS is given.
    """

    health = "/healthz"

    def __init__(self, folder, program=PLANLAB, **variables):
        self.folder, self.program, self.port = folder, program, free_port()
        self.url, self.log = f"http://127.0.0.1:{self.port}", folder / "serve.log"
        usual = {
            "PLANLAB_DATA_DIR": str(folder / "data"),
            "PLANLAB_ADMIN_PASSWORD": PASSWORD,
            "PLANLAB_WORKERS": "1",
        }
        if program == PLANLAB:
            # It runs this checkout, even where the environment was set up for another.
            usual["PYTHONPATH"] = str(Path(__file__).parents[2])
        self.environment = environment(**usual | variables)

    @property
    def arguments(self):
        return ["serve", "--port", str(self.port)]

    def __enter__(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [self.program, *self.arguments],
                cwd=self.folder,
                env=self.environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        for _ in range(600):
            try:
                fetch(self.url + self.health)
                return self
            except OSError:
                if self.process.poll() is not None:
                    raise AssertionError(self.log.read_text()) from None
                time.sleep(0.1)
        self.__exit__()
        raise AssertionError("The server did not start.")

    def __exit__(self, *_):
        """Kills all its processes at the same moment, as in a crash, unless it has stopped already."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def crash_and_restart(self):
        self.__exit__()
        self.wait_for_port()
        self.__enter__()

    def wait_for_port(self):
        """The killed worker may hold the port for a moment longer than its parent."""
        for _ in range(100):
            with suppress(OSError), socket.create_server(("127.0.0.1", self.port)):
                break
            time.sleep(0.05)

    @property
    def errors(self):
        return [
            line for line in self.log.read_text().splitlines() if "Traceback" in line or '"error"' in line
        ]

    def client(self):
        return httpx2.Client(
            base_url=self.url, trust_env=False, timeout=60, limits=httpx2.Limits(max_connections=200)
        )

    def run(self, *arguments):
        done = subprocess.run(
            [self.program, *arguments], cwd=self.folder, env=self.environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

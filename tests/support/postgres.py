"""A PostgreSQL server of the tests' own, on loopback, made from the programs that are installed."""

import itertools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import psycopg

from tests.support.server import free_port


def programs():
    """The folder of PostgreSQL's programs, if they are installed. Debian keeps them off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).parent if found else None


class Cluster:
    def __init__(self, durable=False):
        self.folder = Path(tempfile.mkdtemp())
        self.port = free_port()
        self.numbers = itertools.count()
        self.options = f"-h 127.0.0.1 -p {self.port} -k '' -c fsync={'on' if durable else 'off'}"
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)

    def __enter__(self):
        self._run(
            "initdb", "--no-sync", "--auth=trust", "--username=planlab", "--encoding=UTF8", "--no-locale"
        )
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log", self.folder / "log", "--options", self.options)

    def crash(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    def url(self, name="postgres"):
        return f"postgresql://planlab@127.0.0.1:{self.port}/{name}"

    def new_database(self, options=""):
        name = f"test{next(self.numbers)}"
        with psycopg.connect(self.url(), autocommit=True) as db:
            db.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def drop_database(self, url):
        with psycopg.connect(self.url(), autocommit=True) as db:
            db.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def _run(self, program, *arguments):
        command = [programs() / program, "-D", self.folder / "data", *arguments]
        done = subprocess.run(command, user=self.user, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

"""Planlab as users install it, away from the checkout."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.person import rows
from tests.support.server import Server
from tests.support.studies import ROOT

pytestmark = pytest.mark.installed


def run(*command, cwd=ROOT):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("planlab-*.whl"))


def git_url(folder):
    """The URL of a repository with the checkout's files, so that uncommitted changes count too."""
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard").splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    for step in ("init", "add .", "-c user.name=Test -c user.email=test@example.org commit -m Copy"):
        run("git", *step.split(), cwd=folder)
    return f"git+{Path(folder).as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_runs_the_study(source, tmp_path, visitor):
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "venv" / "bin" / "python"]
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    run(
        *pip,
        "install",
        "--no-compile",
        "--constraint",
        ROOT / "requirements.lock",
        source(tmp_path / "source"),
    )
    with Server(tmp_path, program=tmp_path / "venv" / "bin" / "planlab") as server:
        assert f"{server.url}/s/demo" in server.log.read_text()
        visitor.consent(f"{server.url}/s/demo").finish()
        server.run("export", "demo", "--out", "out")
        assert "Verified 1" in server.run("verify", "demo")
    assert [row["finished"] for row in rows(tmp_path / "out" / "trials.csv")] == ["1"] * 6

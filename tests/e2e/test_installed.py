"""Planlab as users install it, away from the checkout."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from app.domain.study.definition import Study
from app.paths import PRESETS
from app.usecases.authoring.media.checking import stored_name_for
from app.usecases.authoring.study_files import built_in
from tests.support.browser import Browsing
from tests.support.person import rows
from tests.support.server import Server
from tests.support.stand_ins import any_right_call
from tests.support.studies import ROOT, preset

pytestmark = pytest.mark.installed
MANY_COMMANDS = """
import json, sys
from importlib.metadata import entry_points

planlab = entry_points(group="console_scripts")["planlab"].load()
for command in json.loads(sys.argv[1]):
    planlab(command, standalone_mode=False)
"""


def run(*command, cwd=ROOT, env=None):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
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


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    """Both sources go into it in turn, since nearly all the time of an install goes to the dependencies."""
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    return folder


@pytest.fixture(scope="module", params=[wheel, git_url])
def program(request, venv, tmp_path_factory):
    pip = [sys.executable, "-m", "pip", "--python", venv / "bin" / "python"]
    source = request.param(tmp_path_factory.mktemp("source"))
    run(*pip, "install", "--no-compile", "--constraint", ROOT / "requirements.lock", source)
    yield venv / "bin" / "planlab"
    run(*pip, "uninstall", "--yes", "planlab")


@pytest.fixture
def server(program, tmp_path, model):
    model.otherwise = any_right_call(preset("replication"))
    # Each command would otherwise compile all that it imports anew.
    variables = {"OPENAI_BASE_URL": model.url, "PLANLAB_MODEL": "loopback", "PYTHONDONTWRITEBYTECODE": ""}
    with Server(tmp_path, program=program, **variables) as server:
        yield server
    assert not server.errors


def assert_pictures_load(page, count):
    pictures = page.get_by_role("main").get_by_role("img")
    expect(pictures).to_have_count(count)
    widths = "pictures => Promise.all(pictures.map(one => one.decode().then(() => one.naturalWidth)))"
    assert all(pictures.evaluate_all(widths))


def run_commands(server, commands):
    """Runs the installed `planlab` once for each, in one process, since starting takes most of its time."""
    python = server.program.with_name("python")
    return run(python, "-c", MANY_COMMANDS, json.dumps(commands), cwd=server.folder, env=server.environment)


def test_bots_finish_every_preset(server, model):
    names = [line.split()[0] for line in server.run("study", "presets").splitlines()]
    assert set(names) == set(built_in(Study))
    commands = []
    for name in names:
        commands.append(["study", "create", name, "--slug", name])
        commands.append(["study", "open", name])
        commands.append(["simulate", name, "--participants", "1", "--url", server.url])
    summaries = [line for line in run_commands(server, commands).splitlines() if line.startswith("Of ")]
    assert dict(zip(names, summaries, strict=True)) == dict.fromkeys(names, "Of 1 simulated: 1 completed.")
    pictures = [file.read_bytes() for file in (PRESETS / "studies" / "media").iterdir()]
    with server.client() as client:
        for picture in pictures:
            assert client.get(f"/media/{stored_name_for('a.png', picture)}").content == picture
    assert len(model.requests) > len(preset("replication").tasks)


def test_it_has_its_pages_translations_and_pictures(server, visitor, new_page, tmp_path):
    assert f"{server.url}/s/demo" in server.log.read_text()
    visitor.consent(f"{server.url}/s/demo").finish()
    server.run("export", "demo", "--out", "out")
    assert "Verified 1" in server.run("verify", "demo")
    assert [row["finished"] for row in rows(tmp_path / "out" / "trials.csv")] == ["1"] * 6

    gallery = Browsing(new_page()).log_in(server.url).page
    gallery.get_by_role("link", name="New study", exact=True).click()
    assert_pictures_load(gallery, len(built_in(Study)))

    server.run("study", "create", "inbox", "--slug", "inbox")
    server.run("study", "open", "inbox")
    visitor.consent(f"{server.url}/s/inbox")
    # This is Planlab's own phrase, so it comes from the catalogue and not from the preset.
    expect(visitor.page.get_by_role("contentinfo")).to_have_text("Teilnahme abbrechen")
    visitor.go_on()
    assert_pictures_load(visitor.page, 1)

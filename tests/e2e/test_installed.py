"""Planlab as users install it, away from the checkout."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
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


def test_bots_finish_every_preset(server, model):
    def rehearse(name):
        server.run("study", "create", name, "--slug", name)
        assert server.run("study", "open", name).startswith("Version 1")
        return server.run("simulate", name, "--participants", "2", "--url", server.url).splitlines()[-1]

    names = [line.split()[0] for line in server.run("study", "presets").splitlines()]
    assert set(names) == set(built_in(Study))
    with ThreadPoolExecutor(3) as threads:
        summaries = dict(zip(names, threads.map(rehearse, names), strict=True))
    assert summaries == dict.fromkeys(names, "Of 2 simulated: 2 completed.")
    pictures = [file.read_bytes() for file in (PRESETS / "studies" / "media").iterdir()]
    with server.client() as client:
        for picture in pictures:
            assert client.get(f"/media/{stored_name_for('a.png', picture)}").content == picture
    assert len(model.requests) > 2 * len(preset("replication").tasks)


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

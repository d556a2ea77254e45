"""Gives each test here an installation that holds what a release left behind, once for each kept release."""

import os
import shutil
from datetime import timedelta
from pathlib import Path

import pytest
from sqlalchemy import func, select

from app.config import Config
from app.storage import tables
from app.usecases.installation import open_installation
from app.usecases.operations.maintenance import move_to_postgres
from tests.release.acting import Clock
from tests.release.releases import KEPT, RELEASES


def pytest_generate_tests(metafunc):
    if "database" in metafunc.fixturenames:
        kinds = ["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)]
        metafunc.parametrize("database", kinds, indirect=True)


@pytest.fixture(scope="session", params=RELEASES)
def kept(request, tmp_path_factory):
    """The release's database, `exports`, study `files` and `requests.json`, in a folder with its name."""
    folder = tmp_path_factory.mktemp("kept") / request.param
    shutil.unpack_archive(KEPT / request.param / "data.tar.xz", folder, filter="data")
    return folder


@pytest.fixture
def installation(kept, database, model, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    monkeypatch.setenv("PLANLAB_MODEL", "stand-in")
    data = Path(os.environ["PLANLAB_DATA_DIR"])
    data.mkdir()
    shutil.copy(kept / "planlab.sqlite3", data)
    if "DATABASE_URL" in os.environ:
        move_to_postgres(Config())
    with open_installation(Config()) as installation:
        yield installation


@pytest.fixture
def clock(installation, monkeypatch):
    """A clock set just after the release's last click, so that no window or time limit has run out."""
    with installation.db.read() as db:
        last_click = db.scalar(select(func.max(tables.events.c.at)))
    return Clock(monkeypatch, last_click + timedelta(seconds=5))

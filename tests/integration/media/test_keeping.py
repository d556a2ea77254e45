"""Media through a study's life: versions, clones, exports, backups and deletion."""

import hashlib
import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from app.config import Config
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.history.forgetting import clear_history
from app.usecases.authoring.history.timeline import timeline_of
from app.usecases.authoring.media import editing
from app.usecases.authoring.media.intake import Intake, Supplied
from app.usecases.authoring.studies import delete_study, set_status
from app.usecases.installation import open_installation
from app.web import create_app
from tests.support.media import address_of, picture, shown, sound, stored_counts, study_text, write_files
from tests.support.person import Person
from tests.support.waiting import wait_for

pytestmark = pytest.mark.slow
RED, BLUE, LONG = picture("red"), picture("blue"), sound(7)
CAT = {"study.yaml": study_text(), "cat.png": RED}
RAIN = {"study.yaml": study_text("![Rain](rain.wav)"), "rain.wav": LONG}


def supplied(name, content):
    return Supplied(name, len(content), lambda: content)


def forget(installation):
    clear_history(installation, "test", "admin", timeline_of(installation, "test").present.id)


@pytest.fixture
def second_version(create, planlab, installation, client, tmp_path):
    """Version 1 has a red cat and version 2 a blue one. Gives someone who began under the first."""
    create(CAT)
    early = Person.consenting(installation, client, "test")
    write_files(tmp_path / "test", {"cat.png": BLUE})
    planlab("study", "update", "test", tmp_path / "test" / "study.yaml")
    assert "Version 2" in planlab("study", "open", "test").stdout
    return early


def test_whoever_has_begun_keeps_the_picture_of_their_version(second_version, app):
    client = app.test_client()
    assert shown(client, client.get(second_version.address).text) == [RED]
    assert shown(client, client.get("/s/test").text) == [BLUE]


def test_a_file_is_stored_once_and_goes_with_its_last_study(create, admin, installation, client):
    create(RAIN)
    create(RAIN, "same")
    admin.visit("/admin/new?source=clone:test").press("create", slug="clone")
    assert stored_counts(installation) == (1, 3)
    for slug in ("test", "same"):
        delete_study(installation, slug, "admin", slug)
        assert client.get(address_of(LONG, "wav")).data == LONG
    delete_study(installation, "clone", "admin", "clone")
    assert client.get(address_of(LONG, "wav")).status_code == 404
    wait_for(lambda: stored_counts(installation) == (0, 0))
    create(RAIN, "again")
    assert client.get(address_of(LONG, "wav")).data == LONG


def test_a_file_that_no_version_has_goes_when_the_draft_and_its_history_drop_it(create, installation):
    create(CAT, opens=False)
    editing.replace(installation, "test", "admin", "cat.png", supplied("other.png", BLUE))
    assert stored_counts(installation) == (2, 2)
    forget(installation)
    assert stored_counts(installation) == (1, 1)
    editing.remove(installation, "test", "admin", "cat.png")
    forget(installation)
    assert stored_counts(installation) == (0, 0)


def test_an_update_keeps_the_uploads_that_it_uses(create, installation, planlab, tmp_path):
    create({"study.yaml": study_text()}, opens=False)
    editing.upload(installation, "test", "admin", [supplied("cat.png", RED), supplied("unused.png", BLUE)])
    planlab("study", "update", "test", tmp_path / "test" / "study.yaml")
    assert list(draft_of(installation, "test").media) == ["cat.png"]


def test_a_killed_upload_is_kept_for_a_while_and_then_removed(create, installation):
    create(CAT, opens=False)
    for content, hours in ((BLUE, 0), (LONG, 2)):
        killed = Intake(installation)
        killed.until -= timedelta(hours=hours)
        killed.store({"file": supplied("file", content)}, beside={})
    editing.remove(installation, "test", "admin", "cat.png")
    forget(installation)
    assert stored_counts(installation) == (1, 1)


def test_several_people_can_upload_one_file_at_once(create, installation, client):
    create(CAT, opens=False)
    with ThreadPoolExecutor(4) as pool:
        names = [f"{number}.wav" for number in range(4)]
        list(
            pool.map(
                lambda name: editing.upload(installation, "test", "admin", [supplied(name, LONG)]), names
            )
        )
    assert list(draft_of(installation, "test").media) == [*names, "cat.png"]
    assert client.get(address_of(LONG, "wav")).data == LONG


def test_an_export_makes_the_study_again_with_each_version_s_media(
    second_version, planlab, installation, client, admin, tmp_path
):
    export = write_files(tmp_path / "export", {"media/own.txt": "Mine", address_of(b"stale")[1:]: "Stale"})
    assert planlab("export", "test", "--out", export).exit_code == 0
    listed = json.loads((export / "manifest.json").read_text())["files"]
    for content in (RED, BLUE):
        assert listed[address_of(content)[1:]]["sha256"] == hashlib.sha256(content).hexdigest()
    assert len(list((export / "media").iterdir())) == 3
    download = admin.client.get("/admin/studies/test/data/export.zip").data
    assert zipfile.ZipFile(io.BytesIO(download)).read(address_of(RED)[1:]) == RED
    (tmp_path / "export.zip").write_bytes(download)

    set_status(installation, "test", "closed")
    delete_study(installation, "test", "admin", "test")
    for file, own in (
        ("export/study-version-1.yaml", RED),
        ("export/study.yaml", BLUE),
        ("export.zip", BLUE),
    ):
        assert client.get(address_of(own)).status_code == 404
        assert not planlab("study", "create", tmp_path / file, "--slug", "new").stderr
        planlab("study", "open", "new")
        assert shown(client, client.get("/s/new").text) == [own]
        delete_study(installation, "new", "admin", "new")


def test_a_backup_brings_the_media_back(create, installation, planlab, tmp_path):
    create(RAIN)
    planlab("backup", tmp_path / "backup")
    delete_study(installation, "test", "admin", "test")
    installation.db.close()
    assert planlab("restore", tmp_path / "backup").exit_code == 0
    with open_installation(Config()) as restored:
        client = create_app(restored).test_client()
        assert shown(client, client.get("/s/test").text) == [LONG]


@pytest.mark.only_on("sqlite")
def test_moving_to_postgresql_takes_the_media_along(
    create, installation, planlab, empty_postgres, monkeypatch
):
    create(RAIN)
    installation.db.close()
    monkeypatch.setenv("DATABASE_URL", empty_postgres)
    assert "Moved everything" in planlab("move").stdout
    create(CAT, "next")
    with open_installation(Config()) as moved:
        client = create_app(moved).test_client()
        assert shown(client, client.get("/s/test").text + client.get("/s/next").text) == [LONG, RED]

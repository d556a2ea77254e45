"""What is particular to PostgreSQL: moving to it, and saying why it cannot be used."""

import subprocess

import pytest

from app.config import Config
from app.usecases.installation import open_installation
from app.web import create_app
from tests.support.admin import Admin
from tests.support.model_server import predicts, says
from tests.support.person import Person
from tests.support.server import Server, free_port
from tests.support.studies import launch, on_prolific, short_study


@pytest.mark.only_on("sqlite")
@pytest.mark.slow
def test_moving_keeps_everything_and_people_go_on(
    installation, admin, arrive, model, planlab, empty_postgres, tmp_path, monkeypatch
):
    def export(name):
        assert planlab("export", "test", "--out", tmp_path / name).exit_code == 0
        return {file.name: file.read_bytes() for file in (tmp_path / name).glob("*.csv")}

    model.otherwise = lambda _: predicts("get_balance", account="24680")
    launch(installation, on_prolific(short_study("balance", assistant="llm", model="m", base_url=model.url)))
    arrive(1).finish()
    (halfway := arrive(2)).press("edit:1", text="Zählen 数える")
    before = export("before")
    assert "Set DATABASE_URL" in planlab("move").stderr
    monkeypatch.setenv("DATABASE_URL", empty_postgres)
    assert "Stop the server first" in planlab("move").stderr
    installation.db.close()

    assert "Moved everything" in planlab("move").stdout
    assert not installation.db.file.exists()
    assert export("after") == before
    with open_installation(Config()) as moved:
        app = create_app(moved)
        Person(moved, app.test_client(), halfway.address).finish()
        Person.consenting(moved, app.test_client(), launch(moved, short_study("alarm"), "next")).finish()
        assert "p0002" in Admin(app).visit("participants").reads
    assert "Verified 2" in planlab("verify", "test").stdout


@pytest.mark.only_on("postgresql")
def test_moving_never_replaces_a_study(installation, begin, planlab, monkeypatch):
    begin("balance")
    assert "There is no database" in planlab("move").stderr
    with monkeypatch.context() as patch:
        patch.delenv("DATABASE_URL")
        planlab("study", "list")
    assert "already holds study “test”" in planlab("move").stderr


def test_a_nul_from_a_model_or_a_link_is_no_failure(begin, model, client, exported):
    model.queue(says("No\0thing"))
    person = begin("balance", assistant="llm", model="m", base_url=model.url).until("editing")
    person.press("edit:1", text="A\0B")
    assert person.until("deciding").trial.attempts[-1].prediction.kind == "invalid"
    assert len(exported("llm_calls")) == 1
    assert {client.get(address).status_code for address in ("/p/a%00b", "/s/a%00b")} == {404}


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("mysql://me:SECRET@127.0.0.1/lab", "must look like postgresql://"),
        ("SECRET", "must look like postgresql://"),
        ("postgresql://me:SECRET@x@127.0.0.1/lab", "%40"),
        ("postgres://me:SECRET@127.0.0.1:{port}/lab", "The database failed: connection failed"),
    ],
)
def test_a_database_that_cannot_be_used_gives_one_message(planlab, monkeypatch, url, cause):
    monkeypatch.setenv("DATABASE_URL", url.format(port=free_port()))
    message = planlab("study", "list").stderr
    assert cause in message
    assert "SECRET" not in message
    assert message.count("\n") == 1


@pytest.mark.slow
def test_the_server_does_not_start_on_a_database_that_would_garble_text(cluster, tmp_path):
    server = Server(tmp_path, DATABASE_URL=cluster.new_database("ENCODING LATIN1 TEMPLATE template0"))
    done = subprocess.run(
        [server.program, *server.arguments],
        env=server.environment,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "encoding is LATIN1" in done.stderr

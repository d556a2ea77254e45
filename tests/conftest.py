"""The fixtures that all tests share: an installation, its pages, a model, and people who take part."""

import gc
import os
import shutil
from functools import partial

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings
from jinja2 import FileSystemBytecodeCache
from werkzeug.routing import Rule
from werkzeug.security import generate_password_hash

from app.cli import main
from app.config import Config
from app.export.selection import Selection
from app.storage.engines.postgres import Postgres
from app.storage.engines.sqlite import Sqlite
from app.usecases.installation import open_installation
from app.usecases.operations.accounts import create_first_admin
from app.usecases.results.export import export_study
from app.usecases.simulation.worlds import Worlds
from app.web import create_app
from tests.support.admin import Admin
from tests.support.model_server import ModelServer
from tests.support.person import Person, rows
from tests.support.postgres import Cluster, programs
from tests.support.server import PASSWORD
from tests.support.studies import WORLDS, from_prolific, launch, missing, short_study

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# At the default threshold, collecting garbage takes 7% of the tests' time.
gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def own_environment(monkeypatch, tmp_path):
    """Gives each test a data folder of its own, and hides the developer's keys and endpoints."""
    for name in list(os.environ):
        if name.startswith(("PLANLAB_", "OPENAI_", "DATABASE_URL")) and not name.startswith("PLANLAB_TEST_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PLANLAB_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("PLANLAB_ADMIN_PASSWORD", PASSWORD)


@pytest.fixture(autouse=True)
def prompt_jobs(monkeypatch):
    """At the lowest priority, a job would hardly move beside other tests."""
    monkeypatch.setattr("app.usecases.jobs.process.NICENESS", 0)


@pytest.fixture(scope="session")
def cluster():
    if not programs():
        missing("PostgreSQL's initdb was not found.")
    with Cluster() as cluster:
        yield cluster


@pytest.fixture
def empty_postgres(cluster):
    url = cluster.new_database()
    yield url
    cluster.drop_database(url)


@pytest.fixture(scope="session")
def postgres_template(cluster, tmp_path_factory):
    """A database with empty tables. Copying it is much quicker than running the migrations."""
    url = cluster.new_database()
    db = Postgres(url, tmp_path_factory.mktemp("template"))
    db.migrate()
    db.close()
    return url.rpartition("/")[2]


@pytest.fixture
def migrated_postgres(cluster, postgres_template):
    url = cluster.new_database(f"TEMPLATE {postgres_template}")
    yield url
    cluster.drop_database(url)


@pytest.fixture
def database(request, own_environment, monkeypatch):
    """As on SQLite, it has its tables already only for a test that asks for `installation`."""
    if getattr(request, "param", "sqlite") == "postgresql":
        kind = "migrated_postgres" if "installation" in request.fixturenames else "empty_postgres"
        monkeypatch.setenv("DATABASE_URL", request.getfixturevalue(kind))


@pytest.fixture(scope="session")
def empty_sqlite(tmp_path_factory):
    """A data folder with an empty database. Copying it is much quicker than running the migrations."""
    folder = tmp_path_factory.mktemp("empty")
    db = Sqlite(folder)
    db.migrate()
    db.close()
    return folder


@pytest.fixture
def installation(database, empty_sqlite, monkeypatch):
    config = Config()
    if not (config.database_url or config.planlab_data_dir.exists()):
        shutil.copytree(empty_sqlite, config.planlab_data_dir)
    # Services hold no state, so tests can share them and the answer keys that they have worked out.
    monkeypatch.setattr(
        "app.usecases.installation.load_worlds", lambda paths: Worlds(paths) if paths else WORLDS
    )
    with open_installation(config) as installation:
        yield installation


@pytest.fixture(scope="session")
def compiled_templates(tmp_path_factory):
    return FileSystemBytecodeCache(str(tmp_path_factory.mktemp("templates")))


@pytest.fixture(scope="session")
def compiled_routes():
    """Werkzeug compiles two functions for each route of each new app. They are the same for every test."""
    compile_builder, builders = Rule._compile_builder, {}

    def remembered(rule, append_unknown=True):
        key = rule.rule, repr(rule.defaults), append_unknown
        if key not in builders:
            builders[key] = compile_builder(rule, append_unknown)
        return builders[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Rule, "_compile_builder", remembered)
        yield


@pytest.fixture
def app(installation, compiled_templates, compiled_routes):
    app = create_app(installation)
    app.jinja_env.bytecode_cache = compiled_templates
    app.testing = True
    return app


@pytest.fixture
def client(app):
    return app.test_client()


@pytest.fixture
def admin(installation, app, monkeypatch):
    # At its real cost, hashing takes a quarter of a second for each test that logs in.
    cheap = partial(generate_password_hash, method="scrypt:1024:8:1")
    monkeypatch.setattr("app.usecases.operations.accounts.generate_password_hash", cheap)
    create_first_admin(installation)
    return Admin(app)


@pytest.fixture
def model():
    server = ModelServer()
    yield server
    server.stop()


@pytest.fixture
def begin(installation, client):
    """Opens a short study named `test`, and gives its first participant."""

    def begin(*tasks, **settings):
        return Person.consenting(installation, client, launch(installation, short_study(*tasks, **settings)))

    return begin


@pytest.fixture
def arrive(installation, app):
    """The participant with this number comes from Prolific, in a browser that keeps no cookies."""
    return lambda number, slug="test": Person.consenting(
        installation, app.test_client(use_cookies=False), from_prolific(number, slug)
    )


@pytest.fixture
def exported(installation, tmp_path):
    """Exports a study into `tmp_path / "export"`, and gives one table's rows."""

    def exported(table, slug="test", bots=False):
        export_study(installation, slug, tmp_path / "export", Selection(bots=bots))
        return rows(tmp_path / "export" / f"{table}.csv")

    return exported


@pytest.fixture
def planlab():
    """Runs the command in this process."""

    def run(*arguments):
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)

    yield run
    # A command keeps all that it finds in memory from being collected, since its process is about to end.
    gc.unfreeze()

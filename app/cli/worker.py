"""What the processes of `planlab serve` do: one prepares the database, and then the workers serve."""

import gc

import click

from app.config import Config
from app.usecases.authoring.demos import open_demos
from app.usecases.installation import Installation, open_installation
from app.usecases.operations.accounts import create_first_admin
from app.usecases.operations.heartbeat import Heartbeat
from app.usecases.operations.maintenance import check_services, unused_sqlite_file
from app.usecases.operations.stopping import finish_model_calls
from app.usecases.results.downloads import keep_tidy
from app.web import create_app
from app.web.http import logs


def prepare(listening_at: str) -> None:
    """Migrates the database, opens the demos, makes the first account, and prints where to go."""
    with open_installation(Config()) as installation:
        check_services(installation)
        url = installation.config.planlab_public_url or listening_at
        lines = [f"  Take part:    {url}/s/{slug}" for slug in open_demos(installation)]
        lines.append(f"  Admin pages:  {url}/admin")
        if file := unused_sqlite_file(installation.config):
            lines.append(f"  DATABASE_URL is set, so {file} is not used. planlab move brings its data over.")
        if password := create_first_admin(installation):
            lines.append(f"  Log in as admin with password {password} (shown only this once)")
        lines.append(f"  Workers:      {installation.config.planlab_workers}")
    click.echo("\n".join([f"Planlab is at {url}", *lines]))


class Worker:
    """One process's share of the serving. A worker that has failed is replaced by a new one."""

    def __init__(self, public: bool) -> None:
        self._installation = Installation(Config())
        logs.write_json(self._installation.config.planlab_log_level)
        self._heartbeat = Heartbeat(self._installation)
        self._heartbeat.start()
        self._installation.db.scrub()
        keep_tidy(self._installation)
        self.app = create_app(self._installation, public=public)
        # What is loaded by now stays for good, and no click should wait while the collector walks through it.
        gc.freeze()
        # A click makes thousands of objects that die with it. By default they would be walked several times.
        gc.set_threshold(10_000)

    def finish_model_calls(self) -> None:
        finish_model_calls(self._installation)

    def leave(self) -> None:
        self._heartbeat.stop()
        logs.LOG.info("stopped")

"""What each worker of `planlab serve` does."""

import gc

from app.config import Config
from app.usecases.installation import Installation
from app.usecases.operations.heartbeat import Heartbeat
from app.usecases.operations.stopping import finish_model_calls
from app.usecases.results.downloads import keep_tidy
from app.web import create_app
from app.web.http import logs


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

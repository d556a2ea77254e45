"""The life of a worker's process: it ends with its parent, and a stop lets its model calls finish.

The process that supervises the workers loads this too, so Planlab itself is imported only in a worker.
"""

import multiprocessing
import os
import signal
import socket
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any
from wsgiref.types import WSGIApplication

from app.cli.loading import loading_code

if TYPE_CHECKING:
    from app.cli.worker import Worker

# Once the model calls are over, other requests get so long. A silent connection would wait for ever.
GRACE_SECONDS = 5
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def exit_with_parent() -> None:
    """Ends this process as soon as the one that started it has gone, however that went."""
    parent = multiprocessing.parent_process()
    assert parent

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, name="parent", daemon=True).start()


class WorkerProcess:
    """What Granian runs in each process that it starts. It calls `run`, and from within that `load`."""

    _worker: "Worker"
    _close_port: Callable[[int, None], None]

    def __init__(self, public: bool) -> None:
        self._public = public

    def run(self, *arguments: Any) -> None:
        from granian import _signals
        from granian.server.mp import MPServer

        # The parent's handlers come along, and would swallow a stop while the application loads.
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        exit_with_parent()
        answered = threading.Event()
        # Granian would install its handler through this, once the application has loaded.
        _signals.set_main_signals = self._keep_handler  # type: ignore[assignment]
        # A handler runs in the main thread, which a signal need not wake. So another thread listens here.
        signals, sender = socket.socketpair()
        sender.setblocking(False)
        signal.set_wakeup_fd(sender.fileno())
        stopping = threading.Thread(target=self._stop, args=(signals, answered), name="stop", daemon=True)
        stopping.start()
        MPServer._spawn_wsgi_worker(*arguments)
        # Granian has waited for open connections only, and not for the call of someone who closed their tab.
        answered.set()
        stopping.join()

    def load(self) -> WSGIApplication:
        with loading_code():
            from app.cli.worker import Worker

        self._worker = Worker(self._public)
        return self._worker.app

    def _keep_handler(self, close_port: Callable[[int, None], None]) -> None:
        """Keeps Granian's handler for `_stop` to call once. A second call can block, holding the GIL."""
        self._close_port = close_port
        # Not SIG_IGN, which would write nothing to the socket, and which jobs would inherit.
        for number in _STOP_SIGNALS:
            signal.signal(number, lambda *_: None)

    def _stop(self, signals: socket.socket, answered: threading.Event) -> None:
        while signals.recv(1)[0] not in _STOP_SIGNALS:
            pass
        try:
            self._close_port(signal.SIGTERM, None)
            self._worker.finish_model_calls()
            answered.wait(GRACE_SECONDS)
            self._worker.leave()
        finally:
            os._exit(0)

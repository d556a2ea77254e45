"""The command that migrates the database and serves.

Its own process only restarts a worker that has failed. So it loads nothing of Planlab, and stays small.
"""

import ipaddress
import multiprocessing
import os
import socket
import sys
from contextlib import suppress
from functools import partial
from wsgiref.types import WSGIApplication

import click

from app.cli.failures import explained

# A request that waits for the model holds a thread, so there are more than MAX_WAITS_ON_A_SERVER.
THREADS = 600
CONNECTIONS = 8192


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(1, 65535))
def serve(host: str, port: int) -> None:
    """Migrate the database, then serve participants and researchers."""
    address = _free_address(host, port)
    public = not ipaddress.ip_address(address).is_loopback
    base = f"http://{f'[{host}]' if ':' in host else host}:{port}"
    preparing = multiprocessing.Process(target=_prepare, args=(base,))
    preparing.start()
    preparing.join()
    if preparing.exitcode:
        raise SystemExit(1)
    _raise_file_limit()
    _supervise(address, port, public)


def _supervise(address: str, port: int, public: bool) -> None:
    # Granian's allocator reads this as it loads. A cache for each thread would cost 24 MiB at 400 waits.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "tcache:false,narenas:1")
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

    server = Granian(
        "planlab",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        blocking_threads=THREADS,
        backlog=CONNECTIONS,
        backpressure=CONNECTIONS,
        log_level=LogLevels.error,
        respawn_failed_workers=True,
        workers_kill_timeout=5,
    )
    server.serve(target_loader=partial(_worker_app, public), wrap_loader=False)


def _prepare(base: str) -> None:
    from app.cli import worker

    try:
        with explained():
            worker.prepare(base)
    except click.ClickException as failure:
        failure.show()
        raise SystemExit(1) from None


def _worker_app(public: bool) -> WSGIApplication:
    from app.cli import worker

    return worker.application(public)


def _free_address(host: str, port: int) -> str:
    """The server would share a port with another Planlab without a word, so this tries it first."""
    try:
        family, *_, where = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        socket.create_server((str(where[0]), port), family=family).close()
    except OSError as error:
        raise click.ClickException(f"Cannot listen on {host}, port {port}: {error.strerror}") from None
    return str(where[0])


def _raise_file_limit() -> None:
    """Every idle connection holds a file, and the usual limit is 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError):
            wanted = 2 * CONNECTIONS if hard == resource.RLIM_INFINITY else min(2 * CONNECTIONS, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))

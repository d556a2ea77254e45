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
    preparing = multiprocessing.Process(target=_prepare, args=(_url(host, port),))
    preparing.start()
    preparing.join()
    if preparing.exitcode:
        raise SystemExit(1)
    _raise_file_limit()
    _supervise(address, port, public)


def _url(host: str, port: int) -> str:
    if ":" in host:
        return f"http://[{host}]:{port}"
    return f"http://{host}:{port}"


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


def _prepare(url: str) -> None:
    from app.cli import worker

    try:
        with explained():
            worker.prepare(url)
    except click.ClickException as failure:
        failure.show()
        raise SystemExit(1) from None


def _worker_app(public: bool) -> WSGIApplication:
    from app.cli import worker

    return worker.application(public)


def _free_address(host: str, port: int) -> str:
    """The host's IP address, if the port is free. Granian would silently share one with another Planlab."""
    try:
        family, *_, socket_address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        address = str(socket_address[0])
        socket.create_server((address, port), family=family).close()
    except OSError as error:
        raise click.ClickException(f"Cannot listen on {host}, port {port}: {error.strerror}") from None
    return address


def _raise_file_limit() -> None:
    """Allows more open files, since every idle connection holds one, and the usual limit is 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2 * CONNECTIONS
        if hard != resource.RLIM_INFINITY:
            wanted = min(wanted, hard)
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))

"""The command that migrates the database and serves.

Its own process only restarts a worker that has failed. So it loads nothing of Planlab, and stays small.
"""

import ipaddress
import multiprocessing
import os
import signal
import socket
import sys
import time
from contextlib import suppress

import click

from app.cli.failures import explained
from app.cli.loading import loading_code
from app.cli.machine import suitable_workers
from app.cli.worker_process import WorkerProcess, exit_with_parent

# A request that waits for the model holds a thread, so there are more than MAX_WAITS_ON_A_SERVER.
THREADS = 600
CONNECTIONS = 8192
MOST_WORKERS = 32
# The longest `timeout_seconds` that a study can have, and time to record the result.
STOP_SECONDS = 630


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(1, 65535))
@click.option(
    "--workers",
    envvar="PLANLAB_WORKERS",
    show_envvar=True,
    default=suitable_workers,
    type=click.IntRange(1, MOST_WORKERS),
    help="How many processes serve. By default one for each core, and at most 4.",
)
def serve(host: str, port: int, workers: int) -> None:
    """Migrate the database, then serve participants and researchers."""
    if workers > 1 and sys.platform == "win32":
        raise click.ClickException("On Windows, Planlab can run only one worker.")
    address = _free_address(host, port)
    os.environ["PLANLAB_WORKERS"] = str(workers)
    public = not ipaddress.ip_address(address).is_loopback
    preparing = multiprocessing.Process(target=_prepare, args=(_url(host, port),))
    preparing.start()
    preparing.join()
    if preparing.exitcode:
        raise SystemExit(1)
    _raise_file_limit()
    _supervise(address, port, public, workers)


def _url(host: str, port: int) -> str:
    if ":" in host:
        return f"http://[{host}]:{port}"
    return f"http://{host}:{port}"


def _supervise(address: str, port: int, public: bool, workers: int) -> None:
    # Granian's allocator reads this as it loads. A cache for each thread would cost 24 MiB at 400 waits.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "tcache:false,narenas:1")
    from granian.constants import Interfaces
    from granian.log import LogLevels
    from granian.server.mp import MPServer

    class Supervisor(MPServer):
        _stopping_since: float | None = None

        def signal_handler_interrupt(self, number: int, _frame: object) -> None:
            """Begins a stop. A later Ctrl-C ends this process at once, and the workers go with it."""
            if self._stopping_since is None:
                self._stopping_since = time.monotonic()
                super().signal_handler_interrupt()  # type: ignore[no-untyped-call]
                with suppress(OSError):
                    click.echo("Stopping, once any model calls have finished. Ctrl-C again drops them.")
            # A launcher may pass on the very Ctrl-C that this process has just had.
            elif number == signal.SIGINT and time.monotonic() > self._stopping_since + 0.5:
                os._exit(1)

    server = Supervisor(
        "planlab",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        workers=workers,
        blocking_threads=THREADS,
        backlog=CONNECTIONS,
        backpressure=CONNECTIONS,
        log_level=LogLevels.error,
        respawn_failed_workers=True,
        workers_kill_timeout=STOP_SECONDS,
    )
    process = WorkerProcess(public)
    server.serve(spawn_target=process.run, target_loader=process.load, wrap_loader=False)


def _prepare(url: str) -> None:
    exit_with_parent()
    with loading_code():
        from app.cli import preparing

    try:
        with explained():
            preparing.prepare(url)
    except click.ClickException as failure:
        failure.show()
        raise SystemExit(1) from None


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

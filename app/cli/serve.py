"""The command that migrates the database and serves."""

import ipaddress
import socket
import sys
from contextlib import suppress
from functools import partial

import click
from flask import Flask
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from app.config import Config
from app.domain.base import Refused
from app.usecases.accounts import create_first_admin
from app.usecases.demos import open_demos
from app.usecases.lab import Lab, open_lab
from app.usecases.operations import check_services, recover
from app.web import create_app, logs

# A request that waits for the model holds a thread, so there are more than PLANLAB_MAX_MODEL_CALLS can take.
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
    with open_lab(Config()) as lab:
        check_services(lab)
        base = lab.config.planlab_public_url or base
        lines = [f"  Take part:    {base}/s/{slug}" for slug in open_demos(lab)]
        lines.append(f"  Admin pages:  {base}/admin")
        if password := create_first_admin(lab):
            lines.append(f"  Log in as admin with password {password} (shown only this once)")
    click.echo("\n".join([f"Planlab is at {base}", *lines]))
    _raise_file_limit()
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


def _worker_app(public: bool) -> Flask:
    lab = Lab(Config())
    logs.write_json(lab.config.planlab_log_level)
    recover(lab)
    return create_app(lab, public=public)


def _free_address(host: str, port: int) -> str:
    """The server would share a port with another Planlab without a word, so this tries it first."""
    try:
        family, *_, where = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        socket.create_server((str(where[0]), port), family=family).close()
    except OSError as error:
        raise Refused(f"Cannot listen on {host}, port {port}: {error.strerror}") from None
    return str(where[0])


def _raise_file_limit() -> None:
    """Every idle connection holds a file, and the usual limit is 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError):
            wanted = 2 * CONNECTIONS if hard == resource.RLIM_INFINITY else min(2 * CONNECTIONS, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))

"""Waiting for what another thread or process does."""

import socket
import time


def wait_for(condition, seconds=60):
    """Gives the first true value of `condition()`, and fails if none comes in time."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Nothing came of waiting {seconds} seconds."
        time.sleep(0.02)
    return value


def wait_until_listening(process, port, log):
    """Waits for a process to listen on a loopback port. If it ends first, this fails with its log."""

    def is_listening():
        assert process.poll() is None, log.read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    wait_for(is_listening)

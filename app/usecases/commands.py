"""Runs a `planlab` command in a process of its own, so that its work cannot slow a participant's page."""

import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress

from app.domain.base import Refused
from app.usecases.installation import Installation

_NICENESS = 5


def run_command(
    installation: Installation,
    arguments: Sequence[str],
    on_line: Callable[[str], None] = lambda _: None,
    yielding: bool = True,
) -> str:
    """Gives the last line that it prints. If it fails, that line is the refusal."""
    environment = os.environ | {
        "PLANLAB_DATA_DIR": str(installation.config.planlab_data_dir),
        "PYTHONUTF8": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
    # With -P, a folder named `app` where the server was started cannot stand in for Planlab.
    command, last = [sys.executable, "-P", "-m", "app.cli", *arguments], ""
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    ) as process:
        if yielding and sys.platform != "win32":
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, process.pid, _NICENESS)
        for last in process.stdout or ():
            on_line(last)
    if process.returncode:
        raise Refused(last.strip().removeprefix("Error: ") or "It was stopped before it finished.")
    return last.strip()

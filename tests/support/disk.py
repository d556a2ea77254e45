"""Looks for text in the raw bytes of the data folder."""

import subprocess
import time


def on_disk(lab, text):
    """Another process reads the files, since closing one here would drop SQLite's locks on it."""
    return subprocess.run(["grep", "-rqF", text, lab.config.planlab_data_dir]).returncode == 0


def wait_until_gone(lab, text):
    deadline = time.monotonic() + 30
    while on_disk(lab, text):
        assert time.monotonic() < deadline
        time.sleep(0.05)

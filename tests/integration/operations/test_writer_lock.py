"""SQLite's writers take turns, across threads and processes."""

import subprocess
import sys
import threading
from itertools import groupby

import pytest

from app.storage.engines.writer_lock import WriterLock

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has one worker")

PROGRAM = """
import pathlib, sys, time
from app.storage.engines.writer_lock import WriterLock
folder = pathlib.Path(sys.argv[1])
lock = WriterLock(folder)
"""
HOLDS = """
with lock:
    print("held", flush=True)
    time.sleep(60)
"""
WRITES_WITHOUT_A_PAUSE = """
print("ready", flush=True)
sys.stdin.read()
for _ in range(40):
    with lock:
        before = (folder / "turns").read_text()
        time.sleep(0.002)
        (folder / "turns").write_text(before + sys.argv[2])
"""


def start(program, *arguments):
    command = [sys.executable, "-c", PROGRAM + program, *arguments]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert process.stdout.readline()
    return process


def test_a_writer_waits_for_another_process_until_that_is_killed(tmp_path):
    lock, written = WriterLock(tmp_path), threading.Event()

    def write():
        with lock:
            written.set()

    with start(HOLDS, tmp_path) as holder:
        threading.Thread(target=write, daemon=True).start()
        got_past = written.wait(0.1)
        holder.kill()
    assert not got_past
    assert written.wait(20)
    lock.close()


def test_processes_that_never_pause_take_turns_and_lose_no_write(tmp_path):
    (tmp_path / "turns").touch()
    with start(WRITES_WITHOUT_A_PAUSE, tmp_path, "a") as a, start(WRITES_WITHOUT_A_PAUSE, tmp_path, "b") as b:
        a.stdin.close()
        b.stdin.close()
    turns = (tmp_path / "turns").read_text()
    assert (turns.count("a"), turns.count("b")) == (40, 40)
    # Strict turns would make 80 runs. One of the two may start late.
    assert len(list(groupby(turns))) > 30

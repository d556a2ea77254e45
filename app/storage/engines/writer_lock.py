"""The queue for SQLite's one writer. SQLite itself makes the others poll, so one can wait without end."""

import os
import sys
import threading
from pathlib import Path
from typing import Protocol

if sys.platform != "win32":
    import fcntl


class WriterLock:
    """Lets the threads of every process on a data folder write in turn.

    A process's threads queue among themselves, and the first of them queues with the other processes.
    """

    def __init__(self, folder: Path) -> None:
        self._files = _FileLock(folder / "writer-next.lock"), _FileLock(folder / "writer.lock")
        self._threads = _Turnstile(threading.Lock(), threading.Lock())
        self._processes = _Turnstile(*self._files)

    def __enter__(self) -> None:
        self._threads.acquire()
        try:
            self._processes.acquire()
        except BaseException:
            self._threads.release()
            raise

    def __exit__(self, *_error: object) -> None:
        try:
            self._processes.release()
        finally:
            self._threads.release()

    def close(self) -> None:
        """Closes the lock's files. They open again if it is used again."""
        self._threads.acquire()
        try:
            for file in self._files:
                file.close()
        finally:
            self._threads.release()


class _Lock(Protocol):
    def acquire(self) -> object: ...

    def release(self) -> None: ...


class _Turnstile:
    """A fair lock, made of two that are not.

    Whoever frees a plain lock can take it again before a waiter wakes. Here the waiter holds the gate.
    """

    def __init__(self, gate: _Lock, lock: _Lock) -> None:
        self._gate = gate
        self._lock = lock

    def acquire(self) -> None:
        self._gate.acquire()
        try:
            self._lock.acquire()
        finally:
            self._gate.release()

    def release(self) -> None:
        self._lock.release()


class _FileLock:
    """A lock that the system frees when its holder dies. Windows has one worker, and leaves it to SQLite."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._descriptor: int | None = None

    def acquire(self) -> None:
        if sys.platform != "win32":
            if self._descriptor is None:
                # Reading is enough, so the file still serves if root's command has made it.
                self._descriptor = os.open(self._file, os.O_RDONLY | os.O_CREAT, 0o644)
            fcntl.flock(self._descriptor, fcntl.LOCK_EX)

    def release(self) -> None:
        if sys.platform != "win32" and self._descriptor is not None:
            fcntl.flock(self._descriptor, fcntl.LOCK_UN)

    def close(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None

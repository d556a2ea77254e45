"""How many workers suit this machine."""

import math
import os
import sys
from collections.abc import Iterator
from pathlib import Path

# SQLite has one writer, and PostgreSQL allows 100 connections unless it is told otherwise.
MOST_BY_DEFAULT = 4
# A busy worker, and its share of the room that jobs need.
BYTES_PER_WORKER = 500_000_000


def suitable_workers(root: Path = Path("/")) -> int:
    """One for each core that this process may use, as far as the memory goes. `root` holds proc and sys."""
    if sys.platform == "win32":
        return 1
    limits = [MOST_BY_DEFAULT, _cores(), _memory() // BYTES_PER_WORKER]
    for group in _control_groups(root):
        quota = _numbers(group / "cpu.max")
        old_quota = _numbers(group / "cpu.cfs_quota_us") + _numbers(group / "cpu.cfs_period_us")
        limits += [math.ceil(given[0] / given[1]) for given in (quota, old_quota) if len(given) == 2]
        memory = _numbers(group / "memory.max") + _numbers(group / "memory.limit_in_bytes")
        limits += [most // BYTES_PER_WORKER for most in memory]
    return max(min(limits), 1)


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _memory() -> int:
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def _control_groups(root: Path) -> Iterator[Path]:
    """The folders in which Linux may state a container's or a service's limits. A parent's bind too."""
    for line in _text(root / "proc/self/cgroup").splitlines():
        _, controllers, name = line.split(":", 2)
        group = Path(name.lstrip("/"))
        for path in (group, *group.parents):
            yield root / "sys/fs/cgroup" / controllers / path


def _numbers(file: Path) -> list[int]:
    """The file's numbers, without the "max" or -1 that stands for no limit."""
    return [int(word) for word in _text(file).split() if word.isdigit()]


def _text(file: Path) -> str:
    try:
        return file.read_text()
    except OSError:
        return ""

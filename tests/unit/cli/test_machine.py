"""The default number of workers."""

import pytest

from app.cli import machine

GB = 10**9


@pytest.mark.parametrize(
    ("cores", "memory", "group", "files", "workers"),
    [
        (2, 8 * GB, "", {}, 2),
        (64, 256 * GB, "", {}, 4),
        (8, 1 * GB, "", {}, 2),
        (8, GB // 4, "", {}, 1),
        (8, 8 * GB, "0::/", {"cpu.max": "max 100000", "memory.max": "max"}, 4),
        (8, 8 * GB, "0::/", {"cpu.max": "150000 100000"}, 2),
        (8, 8 * GB, "0::/", {"cpu.max": "25000 100000"}, 1),
        (8, 8 * GB, "0::/lab/planlab", {"lab/memory.max": "536870912"}, 1),
        (8, 8 * GB, "1:cpu:/docker/a", {"cpu/cpu.cfs_quota_us": "300", "cpu/cpu.cfs_period_us": "100"}, 3),
        (8, 8 * GB, "1:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}, 4),
        (8, 8 * GB, "4:memory:/", {"memory/memory.limit_in_bytes": str(GB)}, 2),
    ],
)
def test_the_default_follows_cores_memory_and_a_containers_limits(
    monkeypatch, tmp_path, cores, memory, group, files, workers
):
    monkeypatch.setattr(machine, "_cores", lambda: cores)
    monkeypatch.setattr(machine, "_memory", lambda: memory)
    stated = {"proc/self/cgroup": group} | {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in stated.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert machine.suitable_workers(tmp_path) == workers


def test_a_number_of_workers_out_of_range_is_refused(planlab, monkeypatch):
    assert "1<=x<=32" in planlab("serve", "--workers", 0).stderr
    monkeypatch.setenv("PLANLAB_WORKERS", "many")
    assert "PLANLAB_WORKERS" in planlab("serve").stderr

"""Times `planlab analyze` on made-up exports of 248 and 2,480 people, and counts false findings.

Run it from the checkout: .venv/bin/python -m benchmarks.report
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.support.made_up import made_up, null_p_values, save
from tests.support.studies import changed, preset

SIZES = (248, 2_480)
ROUNDS = 3
NULL_SETS, NULL_PEOPLE = 1000, 100
# Each effect that is found is followed by Tukey's test, which is slow. These are as many as the paper found.
EFFECTS = dict.fromkeys(
    (
        "tlx_mental",
        "tlx_temporal",
        "tlx_performance",
        "tlx_effort",
        "tlx_frustration",
        "confidence_p",
        "confidence_e",
    ),
    ("planning", "UP", 0.6),
)
WITHIN = {"name": "world", "within": True, "levels": {"hidden": {}, "shown": {"show_world": True}}}


def seconds_to_analyse(folder):
    start = time.perf_counter()
    command = [sys.executable, "-m", "app.cli", "analyze", folder, "--out", folder / "report"]
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def main():
    with tempfile.TemporaryDirectory() as temporary:
        for size in SIZES:
            folder = save(Path(temporary, str(size)), *made_up(preset(), size, **EFFECTS), preset())
            print(
                f"{size:,} people: {median(seconds_to_analyse(folder) for _ in range(ROUNDS)):.1f} s",
                flush=True,
            )
        study = changed(preset(), factors=[*(factor.model_dump() for factor in preset().factors), WITHIN])
        for method, p in null_p_values(study, NULL_PEOPLE, range(NULL_SETS), Path(temporary, "null")).items():
            print(
                f"{method}: {(p < study.alpha).mean():.4f} of {len(p):,} null tests are below {study.alpha}"
            )


if __name__ == "__main__":
    main()

"""Long work without participants, which can stop and go on: each finished run is a line of a file."""

import hashlib
import json
import threading
from collections.abc import Callable, Container, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from pydantic_core import to_json

from app.assistant.llm.chat import Outage
from app.domain.base import Refused, counted

MAX_RUNS = 100_000
Row = dict[str, Any]
# Is told how many runs are done, and how many there are in all.
Progress = Callable[[int, int], None]


class RunResult(NamedTuple):
    """A run's row in the table of results, and what else its line of the checkpoint holds."""

    row: Row
    transcript: dict[str, Any]


class PlannedRun(NamedTuple):
    """A run that may be done already. `inputs` holds all that its result depends on."""

    inputs: tuple[object, ...]
    do: Callable[[], RunResult]

    @property
    def key(self) -> str:
        """It depends on the inputs' values, and not on what the code calls their classes."""
        return hashlib.sha256(to_json(self.inputs)).hexdigest()[:32]


def check_size(count: int) -> None:
    if count > MAX_RUNS:
        raise Refused(f"That would be {count:,} runs, and the limit is {MAX_RUNS:,}.")


def run_remaining(file: Path, runs: Sequence[PlannedRun], concurrency: int, progress: Progress) -> list[Row]:
    """Does the runs that the checkpoint file lacks, and gives the rows of all runs, in order.

    An outage stops the work, and is never a result.
    """
    file.parent.mkdir(parents=True, exist_ok=True)
    planned = {run.key: run for run in runs}
    writing = threading.Lock()
    with file.open("a+b") as checkpoint:
        rows = _resume(checkpoint, planned.keys())

        def do(key: str) -> None:
            result = planned[key].do()
            line = json.dumps({"key": key, "row": result.row, **result.transcript})
            with writing:
                checkpoint.write(line.encode() + b"\n")
                checkpoint.flush()
                rows[key] = result.row
                progress(len(rows), len(planned))

        progress(len(rows), len(planned))
        remaining = [key for key in planned if key not in rows]
        try:
            with ThreadPoolExecutor(concurrency) as pool:
                list(pool.map(do, remaining))
        except Outage as outage:
            advice = "put that right, and run it again" if outage.lasting else "do the same again to go on"
            kept = f"{len(rows):,} of {counted(len(planned), 'run')} {'is' if len(rows) == 1 else 'are'} kept"
            raise Refused(f"{outage} {kept}; {advice}.") from None
    return [rows[key] for key in planned]


def _resume(checkpoint: BinaryIO, keys: Container[str]) -> dict[str, Row]:
    """The rows that a checkpoint holds for these keys. It is left ready for a new line."""
    rows = {}
    checkpoint.seek(0)
    line = b"\n"
    for line in checkpoint:
        # The run of a line that a crash has torn is done again.
        with suppress(ValueError, LookupError, TypeError):
            entry = json.loads(line)
            if entry["key"] in keys:
                rows[entry["key"]] = entry["row"]
    if not line.endswith(b"\n"):
        checkpoint.write(b"\n")
    return rows

"""Long work without participants, which can stop and go on: each finished piece is a line of a file."""

import hashlib
import json
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from app.assistant.llm.chat import Outage
from app.domain.base import Refused

MAX_RUNS = 100_000
Row = dict[str, Any]
Progress = Callable[[int, int], None]


class PlannedRun(NamedTuple):
    """`about` holds all that the result depends on. `do` gives the result's row, and its transcript."""

    about: tuple[object, ...]
    do: Callable[[], tuple[Row, Row]]

    @property
    def key(self) -> str:
        return hashlib.sha256(repr(self.about).encode()).hexdigest()[:32]


def check_size(count: int) -> None:
    if count > MAX_RUNS:
        raise Refused(f"That would be {count:,} runs, and the limit is {MAX_RUNS:,}.")


def run_remaining(
    file: Path, planned_runs: Sequence[PlannedRun], concurrency: int, progress: Progress
) -> list[Row]:
    """Gives the rows in the planned_runs' order. An outage stops the work, and is never a result."""
    file.parent.mkdir(parents=True, exist_ok=True)
    keyed, writing = {piece.key: piece for piece in planned_runs}, threading.Lock()
    with file.open("a+b") as checkpoint:
        checkpoint.seek(0)
        rows, line = dict[str, Row](), b"\n"
        for line in checkpoint:
            # A line that a crash has torn is done again.
            with suppress(ValueError, LookupError, TypeError):
                if (entry := json.loads(line))["key"] in keyed:
                    rows[entry["key"]] = entry["row"]
        checkpoint.write(b"" if line.endswith(b"\n") else b"\n")

        def do(key: str) -> None:
            row, transcript = keyed[key].do()
            with writing:
                checkpoint.write(json.dumps({"key": key, "row": row, **transcript}).encode() + b"\n")
                checkpoint.flush()
                rows[key] = row
                progress(len(rows), len(keyed))

        progress(len(rows), len(keyed))
        try:
            with ThreadPoolExecutor(concurrency) as pool:
                list(pool.map(do, [key for key in keyed if key not in rows]))
        except Outage as outage:
            advice = "put that right, and run it again" if outage.lasting else "do the same again to go on"
            kept = f"{len(rows):,} of {len(keyed):,} runs are kept; {advice}."
            raise Refused(f"{outage} {kept}") from None
    return [rows[key] for key in keyed]

"""Times the monitor and the participant list with 1,000 and with 10,000 participants.

Run it from the checkout: .venv/bin/python -m benchmarks.monitor
"""

import tempfile
import time
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path
from statistics import median

from app.config import Config
from app.domain.participation.state import State
from app.domain.study.assignment import page_names
from app.domain.study.schedule import Place
from app.storage import tables
from app.storage.queries import llm_calls, participants, studies
from app.usecases.installation import find_study, open_installation
from app.usecases.operations.accounts import create_first_admin
from app.web import create_app
from tests.support.admin import Admin
from tests.support.server import PASSWORD
from tests.support.studies import launch, preset

SIZES = (1_000, 10_000)
ACTIVE = 100
ROUNDS = 41
PAGES = {
    "monitor": "",
    "list": "participants",
    "list, far page": "participants?before=200",
    "list, one cell": "participants?cell=UP-UE",
    "list, cell and rare status": "participants?cell=UP-UE&status=failed_checks",
    "search": "participants?text=p0500",
}


def ending_of(number, size):
    if number < 9:
        return "failed_checks"
    if number % 5 and number <= size - ACTIVE:
        return "completed"
    return None


def fill(installation, size):
    """Makes up people: 4 in 5 have completed, each has five model calls, and the last 100 are active."""
    launch(installation, preset())
    cells, pages, now = list(preset().cells), page_names(preset()), tables.now()
    with installation.db.write() as db:
        study_id = find_study(db, "test").id
        shared = {
            "study_id": study_id,
            "version_id": studies.released(db, study_id)[0].id,
            "kind": "participant",
        }
        for number in range(1, size + 1):
            ending = ending_of(number, size)
            page = len(pages) - 1 if ending == "completed" else number % len(pages)
            state = State(page=page, page_name=pages[page], ending=ending)
            row = participants.add(
                db, state, Place(cells[number % 4], 0, 0), number=number, token=str(number), **shared
            )
            for _ in range(5):
                about = dict.fromkeys(("task", "purpose", "model", "parameters", "prompt"), "made-up")
                call = llm_calls.start(
                    db, study_id=study_id, participant_id=row.id, started_at=now, deadline=now, **about
                )
                llm_calls.finish(db, call, llm_calls.CallResult(latency_ms=900, reply="x" * 400))
        earlier = tables.participants.c.number <= size - ACTIVE
        db.execute(tables.participants.update().where(earlier).values(updated_at=now - timedelta(hours=2)))


def main():
    with ExitStack() as stack:
        admins = {}
        for size in SIZES:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            installation = stack.enter_context(
                open_installation(Config(planlab_data_dir=folder, planlab_admin_password=PASSWORD))
            )
            create_first_admin(installation)
            fill(installation, size)
            admins[size] = Admin(create_app(installation))
        print(f"{'median ms':28}", *(f"{size:>8,}" for size in SIZES))
        for name, address in PAGES.items():
            times = {size: [] for size in SIZES}
            for _ in range(ROUNDS):
                for size, admin in admins.items():
                    began = time.perf_counter()
                    response = admin.client.get(f"/admin/studies/test/{address}".rstrip("/"))
                    times[size].append(1000 * (time.perf_counter() - began))
                    assert response.status_code == 200
            print(f"{name:28}", *(f"{median(times[size]):8.1f}" for size in SIZES))


if __name__ == "__main__":
    main()

"""Has models write plans for a file of requests, and counts what is wrong with their form."""

import itertools
from collections.abc import Callable
from functools import partial

from app.assistant.llm.assistant import LlmAssistant
from app.domain.base import Refused
from app.domain.plans.parsing.intents import named_in
from app.domain.settings import Settings
from app.domain.tables.rows import Table
from app.export.tables import runs
from app.usecases.evaluation.assistants import Evaluation
from app.usecases.evaluation.headless import HeadlessCaller
from app.usecases.evaluation.request_files import Request, read_requests
from app.usecases.evaluation.resumable import PlannedRun, Row, check_size, run_remaining


def plan_alone(job: Evaluation, name: str, table: Table, warn: Callable[[str], None]) -> None:
    if any(each.assistant != "llm" for each in job.assistants):
        raise Refused("The scripted assistant writes no plans. Name a model with --models or PLANLAB_MODEL.")
    requests = read_requests(name, table, warn)
    check_size(len(requests) * len(job.assistants) * job.repeats)
    planned_runs = []
    for run, assistant, (line, request) in itertools.product(
        range(1, job.repeats + 1), job.assistants, requests.items()
    ):
        settings = job.repeat(assistant, run)
        planned_runs.append(
            PlannedRun((line, request, settings, run), partial(_plan, job, settings, line, request, run))
        )
    rows = run_remaining(job.out / "plans.jsonl", planned_runs, job.concurrency, job.progress)
    runs.write(job.out, runs.PLANS_FILE, runs.PLAN_ENTRIES, rows)


def _plan(job: Evaluation, settings: Settings, line: int, request: Request, run: int) -> tuple[Row, Row]:
    caller, names = HeadlessCaller(job.config, settings), [tool.name for tool in request.tools]
    actions = (
        "\n".join(f"- {tool.name}: {tool.description}" for tool in request.tools)
        or "Any that the request needs."
    )
    given = {"request": request.request, "today": f"{request.today:%A %Y-%m-%d}", "actions": actions}
    row: Row = {"line": line, "model": settings.model, "run": run}
    try:
        plan = LlmAssistant(settings, caller).labelled_plan(given)
    except Refused as unreadable:
        row |= {"readable": False, "error": str(unreadable)}
    else:
        row |= {"readable": True, "primary_steps": len(plan.steps), "plan": plan.text}
        if names:
            counts = [len(named_in(block, names)) for block in plan.primaries]
            row |= {
                "labelled_steps": sum(map(bool, counts)),
                "multi_action_steps": sum(count > 1 for count in counts),
            }
    return row | caller.usage, {"calls": caller.calls}

"""Has models write plans for a file of requests, and counts what is wrong with their form."""

import itertools
from collections.abc import Callable
from functools import partial

from app.assistant.factory import assistant_for
from app.assistant.protocol import LabelledPlanRequest
from app.domain.base import Refused
from app.domain.plans.parsing.intents import named_in
from app.domain.plans.tree import Plan
from app.domain.settings import Settings
from app.domain.tables.rows import SuppliedTable
from app.export.tables import runs
from app.usecases.evaluation.assistants import Evaluation
from app.usecases.evaluation.headless import HeadlessCaller
from app.usecases.evaluation.request_files import SuppliedRequest, read_requests
from app.usecases.evaluation.resumable import PlannedRun, Row, RunResult, check_size, run_remaining


def plan_alone(evaluation: Evaluation, name: str, table: SuppliedTable, warn: Callable[[str], None]) -> None:
    if not all(assistant.assistant_abilities.writes_plans for assistant in evaluation.assistants):
        raise Refused("The scripted assistant writes no plans. Name a model with --models or PLANLAB_MODEL.")
    requests = read_requests(name, table, warn)
    check_size(len(requests) * len(evaluation.assistants) * evaluation.repeats)
    planned = []
    for run, assistant, (line, request) in itertools.product(
        evaluation.run_numbers, evaluation.assistants, requests.items()
    ):
        settings = evaluation.settings_for(assistant, run)
        planned.append(
            PlannedRun(
                (line, request, settings, run), partial(_plan, evaluation, settings, line, request, run)
            )
        )
    rows = run_remaining(evaluation.out / "plans.jsonl", planned, evaluation.concurrency, evaluation.progress)
    runs.write(evaluation.out, runs.PLANS_FILE, runs.PLAN_ENTRIES, rows)


def _plan(
    evaluation: Evaluation, settings: Settings, line: int, request: SuppliedRequest, run: int
) -> RunResult:
    caller = HeadlessCaller(evaluation.config, settings)
    tools = [(tool.name, tool.description) for tool in request.tools]
    row: Row = {"line": line, "model": settings.model, "run": run}
    try:
        plan = assistant_for(settings, caller).answer(
            LabelledPlanRequest(request.request, request.today, tools)
        )
    except Refused as unreadable:
        row |= {"readable": False, "error": str(unreadable)}
    else:
        row |= {"readable": True, "primary_steps": len(plan.steps), "plan": plan.text}
        if request.tools:
            row |= _count_labels(plan, [tool.name for tool in request.tools])
    return RunResult(row | caller.usage, {"calls": caller.calls})


def _count_labels(plan: Plan, tools: list[str]) -> Row:
    """How many primary steps name a tool, and how many name more than one."""
    counts = [len(named_in(block, tools)) for block in plan.primaries]
    return {
        "labelled_steps": sum(count > 0 for count in counts),
        "multi_action_steps": sum(count > 1 for count in counts),
    }

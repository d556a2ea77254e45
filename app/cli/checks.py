"""Commands that check plans and score actions from files, with no database."""

import json
from typing import BinaryIO

import click
from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from app.config import Config
from app.domain.base import Refused
from app.domain.faults import field_name
from app.domain.plans.parsing.text import parse_plan
from app.domain.tasks.task import Call
from app.table_files import open_text
from app.usecases.authoring.reasons import reason_for
from app.usecases.authoring.study_files import load_study, load_task
from app.usecases.simulation import scorer
from app.usecases.simulation.worlds import Worlds

MAX_CALLS_CHARACTERS = 1_000_000
_TEXT_FILE = click.File("rb")


class _ListedCall(Call):
    """A call in a user's file, which may have further fields."""

    model_config = ConfigDict(extra="ignore")


class _PlanLine(BaseModel):
    plan: str


@click.command()
@click.argument("task")
@click.argument("file", type=_TEXT_FILE)
@click.option("--study", help="A study file or preset. TASK is then the id of one of its tasks.")
def score(task: str, file: BinaryIO, study: str | None) -> None:
    """Run FILE, a JSON list of {"action", "arguments"}, against TASK and print the scores."""
    worlds = Worlds(Config().planlab_services)
    loaded = load_study(study, worlds).task.get(task) if study else load_task(task, worlds)
    if not loaded:
        raise Refused(f"{study} has no task “{task}”.")
    with open_text(file) as opened:
        text = opened.read(MAX_CALLS_CHARACTERS + 1)
    if len(text) > MAX_CALLS_CHARACTERS:
        raise Refused(f"{file.name}: the file is longer than {MAX_CALLS_CHARACTERS:,} characters")
    try:
        calls = TypeAdapter(list[_ListedCall]).validate_json(text)
    except ValidationError as error:
        raise Refused(f"{file.name}: {_cause(error)}") from None
    click.echo(json.dumps(scorer.score_calls(worlds, loaded, calls).model_dump()))


@click.group()
def plans() -> None:
    """Work with plans as text."""


@plans.command()
@click.argument("file", type=_TEXT_FILE)
def check(file: BinaryIO) -> None:
    """Read FILE, JSON Lines with a plan under "plan", and print a JSON line for each."""
    faults = []
    result: dict[str, object]
    with open_text(file) as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                plan = parse_plan(_PlanLine.model_validate_json(line).plan)
                result = {"ok": True, "primary_steps": len(plan.steps), "steps": len(plan.lines)}
            except Refused as unreadable_plan:
                result = {"ok": False, "error": str(unreadable_plan)}
            except ValidationError as error:
                # A text that is no plan is a finding. A line that holds no text is a fault of the file.
                result = {"ok": False, "error": _cause(error)}
                faults.append(f"{file.name}, line {number}: {_cause(error)}")
            click.echo(json.dumps({"line": number, **result}))
    if faults:
        raise Refused(faults[0])


def _cause(error: ValidationError) -> str:
    first = error.errors()[0]
    field = field_name(first["loc"])
    return f"{field}: {reason_for(first)}" if field else reason_for(first)

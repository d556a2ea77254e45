"""Models at work on a question bank, with no participant: writing plans, and standing in for people."""

import hashlib
import itertools
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from random import Random

from pydantic import ValidationError

from app.assistant.llm.handlers.question_tasks import QuestionModel
from app.domain.base import Refused
from app.domain.question_tasks.question import Question, QuestionPlan
from app.domain.settings import Settings
from app.domain.study.definition import Study
from app.domain.trial.state import PLAN_TRIES
from app.export.tables.runs import write_csv
from app.usecases.evaluation.assistants import Evaluation
from app.usecases.evaluation.headless import HeadlessCaller
from app.usecases.evaluation.resumable import PlannedRun, Row, check_size, run_remaining


def write_pairs(study: Study, file: Path) -> int:
    """For a reward model, whose scores go into the last column."""
    rows = [
        (each.id, plan.id, each.question, plan.text, None) for each in study.questions for plan in each.plans
    ]
    file.parent.mkdir(parents=True, exist_ok=True)
    write_csv(file, ("question", "plan", "question_text", "plan_text", "score"), rows)
    return len(rows)


def judge(job: Evaluation, study: Study) -> Path:
    """Each pair is asked in both orders. Unless both name the same plan, it is a tie."""

    def one(settings: Settings, question: Question, a: QuestionPlan, b: QuestionPlan) -> tuple[Row, Row]:
        model = QuestionModel(settings, caller := HeadlessCaller(job.config, settings))
        first, second = model.prefers(question.question, a, b), model.prefers(question.question, b, a)
        score = {(a.id, a.id): 1.0, (b.id, b.id): 0.0}.get((first or "", second or ""), 0.5)
        row = {"question": question.id, "plan": a.id, "other": b.id, "model": settings.model}
        return row | {"first_choice": first, "swapped_choice": second, "score": score}, {
            "calls": caller.calls
        }

    cases = [
        (job.repeat(assistant, 1), question, a, b)
        for assistant, question in itertools.product(job.assistants, study.questions)
        for a, b in itertools.combinations(question.plans, 2)
    ]
    return _scores(job, "judge", [PlannedRun(case, partial(one, *case)) for case in cases])


def agent(job: Evaluation, study: Study) -> Path:
    def one(settings: Settings, question: Question, plan: QuestionPlan, run: int) -> tuple[Row, Row]:
        answer, right = QuestionModel(settings, caller := HeadlessCaller(job.config, settings)).follow(
            question, plan, study.library
        )
        row = {"question": question.id, "plan": plan.id, "model": settings.model, "run": run}
        return row | {"answer": answer, "calls": len(caller.calls), "score": right}, {"calls": caller.calls}

    check_size(job.repeats * len(job.assistants) * sum(len(each.plans) for each in study.questions))
    cases = [
        (job.repeat(assistant, run), question, plan, run)
        for run, assistant, question in itertools.product(
            range(1, job.repeats + 1), job.assistants, study.questions
        )
        for plan in question.plans
    ]
    library = hashlib.sha256(repr(study.library.passages).encode()).hexdigest()
    return _scores(job, "agent", [PlannedRun((*case, library), partial(one, *case)) for case in cases])


def with_plans(job: Evaluation, questions: Sequence[Question], checkpoint: Path) -> list[Question]:
    """Questions that have fewer than two plans get two more, unless the model gives none that can be read."""
    settings = job.repeat(job.assistants[0], 1)

    def one(question: Question) -> tuple[Row, Row]:
        model = QuestionModel(settings, caller := HeadlessCaller(job.config, settings))
        names = [name for name in "abc" if name not in {plan.id for plan in question.plans}]
        for _ in range(PLAN_TRIES):
            try:
                written = model.write_plans(question)
                # A model's first plan may be of one kind throughout, and then should not always be “a”.
                Random(question.question).shuffle(written)
                new = [
                    {"id": name, "steps": steps, "author": f"model-written: {settings.model}"}
                    for name, steps in zip(names, written, strict=False)
                ]
                question = Question.model_validate(question.model_dump() | {"plans": [*question.plans, *new]})
                break
            except (Refused, ValidationError):
                continue
        return question.model_dump(mode="json"), {"calls": caller.calls}

    planned_runs = [
        PlannedRun((settings, each), partial(one, each)) for each in questions if len(each.plans) < 2
    ]
    done = {
        row["id"]: Question.model_validate(row)
        for row in run_remaining(checkpoint, planned_runs, job.concurrency, job.progress)
    }
    return [done.get(each.id, each) for each in questions]


def _scores(job: Evaluation, name: str, planned_runs: Sequence[PlannedRun]) -> Path:
    if not planned_runs:
        raise Refused("The study has no question with two plans.")
    rows = run_remaining(job.out / f"{name}.jsonl", planned_runs, job.concurrency, job.progress)
    write_csv(file := job.out / f"{name}.csv", rows[0], (row.values() for row in rows))
    return file

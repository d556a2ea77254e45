"""Models at work on a question bank, with no participant: writing plans, and standing in for people."""

import hashlib
import itertools
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random

from pydantic import ValidationError
from pydantic_core import to_json

from app.assistant.factory import assistant_for
from app.assistant.protocol import AnswerRequest, Assistant, PreferenceRequest, QuestionPlansRequest
from app.config import Config
from app.domain.base import Refused
from app.domain.languages.codes import ENGLISH
from app.domain.question_tasks.answers import is_right
from app.domain.question_tasks.question import Question, QuestionPlan
from app.domain.settings import Settings
from app.domain.study.definition import Study
from app.domain.trial.state import PLAN_TRIES
from app.table_files import write_csv
from app.usecases.evaluation.assistants import Evaluation
from app.usecases.evaluation.headless import HeadlessCaller
from app.usecases.evaluation.resumable import PlannedRun, RunResult, check_size, run_remaining


def write_pairs(study: Study, file: Path) -> int:
    """Writes each question and plan for a reward model, whose scores go into the last column."""
    rows = [
        (question.id, plan.id, question.question, plan.text, None)
        for question in study.questions
        for plan in question.plans
    ]
    file.parent.mkdir(parents=True, exist_ok=True)
    write_csv(file, ("question", "plan", "question_text", "plan_text", "score"), rows)
    return len(rows)


def run_judge(evaluation: Evaluation, study: Study) -> Path:
    """Has each model choose between each two plans of a question, and writes the scores."""
    planned = []
    for assistant, question in itertools.product(evaluation.assistants, study.questions):
        settings = evaluation.settings_for(assistant, run=1)
        for plan, other in itertools.combinations(question.plans, 2):
            inputs = (settings, question, plan, other)
            planned.append(PlannedRun(inputs, partial(_judge_pair, evaluation.config, *inputs)))
    return _write_scores(evaluation, "judge", planned)


def _judge_pair(
    config: Config, settings: Settings, question: Question, plan: QuestionPlan, other: QuestionPlan
) -> RunResult:
    """Asks in both orders. Unless both answers name the same plan, it is a tie."""
    caller = HeadlessCaller(config, settings)
    assistant = assistant_for(settings, caller)
    choice = assistant.answer(PreferenceRequest(question.question, plan, other))
    swapped_choice = assistant.answer(PreferenceRequest(question.question, other, plan))
    if choice is None or choice != swapped_choice:
        score = 0.5
    elif choice == plan:
        score = 1.0
    else:
        score = 0.0
    row = {
        "question": question.id,
        "plan": plan.id,
        "other": other.id,
        "model": settings.model,
        "first_choice": choice.id if choice else None,
        "swapped_choice": swapped_choice.id if swapped_choice else None,
        "score": score,
    }
    return RunResult(row, {"calls": caller.calls})


def run_agent(evaluation: Evaluation, study: Study) -> Path:
    """Has each model follow each plan, and writes whether it reached the right answer."""
    check_size(
        evaluation.repeats
        * len(evaluation.assistants)
        * sum(len(question.plans) for question in study.questions)
    )
    library_digest = hashlib.sha256(to_json(study.library.passages)).hexdigest()
    planned = []
    for run, assistant, question in itertools.product(
        evaluation.run_numbers, evaluation.assistants, study.questions
    ):
        settings = evaluation.settings_for(assistant, run)
        for plan in question.plans:
            inputs = (settings, question, plan, run)
            follow = partial(_follow_plan, evaluation.config, study, *inputs)
            planned.append(PlannedRun((*inputs, library_digest), follow))
    return _write_scores(evaluation, "agent", planned)


def _follow_plan(
    config: Config, study: Study, settings: Settings, question: Question, plan: QuestionPlan, run: int
) -> RunResult:
    caller = HeadlessCaller(config, settings)
    answer = assistant_for(settings, caller).answer(AnswerRequest(question.question, plan, study.library))
    row = {
        "question": question.id,
        "plan": plan.id,
        "model": settings.model,
        "run": run,
        "answer": answer,
        "calls": len(caller.calls),
        "score": is_right(answer, question.answers, study.language),
    }
    return RunResult(row, {"calls": caller.calls})


def _write_scores(evaluation: Evaluation, proxy: str, planned: Sequence[PlannedRun]) -> Path:
    if not planned:
        raise Refused("The study has no question with two plans.")
    rows = run_remaining(
        evaluation.out / f"{proxy}.jsonl", planned, evaluation.concurrency, evaluation.progress
    )
    file = evaluation.out / f"{proxy}.csv"
    write_csv(file, rows[0], (row.values() for row in rows))
    return file


def with_plans(
    evaluation: Evaluation, questions: Sequence[Question], language: str, checkpoint: Path
) -> list[Question]:
    """The questions, with two more plans for each that has fewer than two, if the model writes them."""
    settings = evaluation.settings_for(evaluation.assistants[0], run=1)
    planned = []
    for question in questions:
        if len(question.plans) < 2:
            # A checkpoint from before there were languages still holds for English.
            inputs = (settings, question) if language == ENGLISH else (settings, question, language)
            write = partial(_write_plans, evaluation.config, settings, question, language)
            planned.append(PlannedRun(inputs, write))
    rows = run_remaining(checkpoint, planned, evaluation.concurrency, evaluation.progress)
    extended = {row["id"]: Question.model_validate(row) for row in rows}
    return [extended.get(question.id, question) for question in questions]


def _write_plans(config: Config, settings: Settings, question: Question, language: str) -> RunResult:
    caller = HeadlessCaller(config, settings)
    assistant = assistant_for(settings, caller)
    for _ in range(PLAN_TRIES):
        with suppress(Refused, ValidationError):
            question = _with_two_more_plans(assistant, question, language, f"model-written: {settings.model}")
            break
    return RunResult(question.model_dump(mode="json"), {"calls": caller.calls})


def _with_two_more_plans(assistant: Assistant, question: Question, language: str, author: str) -> Question:
    written = assistant.answer(QuestionPlansRequest(question.question, language))
    # A model's first plan may be of one kind throughout, and then should not always be “a”.
    Random(question.question).shuffle(written)
    taken = {plan.id for plan in question.plans}
    free_ids = [plan_id for plan_id in "abc" if plan_id not in taken]
    new = [
        {"id": plan_id, "steps": steps, "author": author}
        for plan_id, steps in zip(free_ids, written, strict=False)
    ]
    return Question.model_validate(question.model_dump() | {"plans": [*question.plans, *new]})

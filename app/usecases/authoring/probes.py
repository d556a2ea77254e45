"""Asks a study's models what a first step would ask, and finds the answer format that each supports."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

from app.assistant.factory import assistant_for
from app.assistant.llm.chat import ChatRequest, Completion, Outage
from app.assistant.llm.endpoint.formats import format_of, schema_of
from app.assistant.llm.reading.json_text import strip_thoughts
from app.assistant.protocol import ActionRequest, Assistant, CandidatesRequest, PlanRequest, Turn
from app.domain.base import Refused
from app.domain.settings import Settings
from app.domain.study.check import Check
from app.domain.tasks.task import Task
from app.domain.trial.settings import AnswerFormat
from app.domain.value_labels import value_labels
from app.usecases.authoring.pins.coverage import needs_no_model
from app.usecases.authoring.study_models import brief_for, filled_draft, model_settings
from app.usecases.installation import Installation
from app.usecases.participation.model_calls import ResearcherCaller

PROBES_AT_ONCE = 4
_FORMAT_NOTES: dict[AnswerFormat, str] = {
    "json_schema": "Its reply fitted the JSON schema that was sent (json_schema).",
    "json_object": "It is asked for JSON, with the shape stated in the prompt (json_object).",
    "prompt": "It is asked through the prompt alone (prompt).",
}
_IGNORES_SCHEMA = "The endpoint ignores the JSON schema that is sent."
_NO_LOGPROBS = "It gives no log-probabilities, so marks of uncertainty will come from samples."


class Probe(NamedTuple):
    """What came of asking one model. `better_format` is one that works, where that of `settings` does not."""

    settings: Settings
    check: Check
    better_format: AnswerFormat | None = None


def _format_in_words(answer_format: AnswerFormat) -> str:
    return f"“{value_labels(Settings, 'answer_format')[answer_format]}” (answer_format {answer_format})"


def probe_models(installation: Installation, slug: str, plans: bool = True) -> list[Probe]:
    """Probes each way in which a study's draft calls a model, on its first task.

    Without `plans`, the task's fixed plan is used even if the study's plans are live, which is quicker.
    """
    study_id, study = filled_draft(installation, slug)
    if not study.all_tasks or needs_no_model(installation.worlds, study):
        return []
    prober = _Prober(installation, study_id, study.all_tasks[0], study.language, plans)
    with ThreadPoolExecutor(PROBES_AT_ONCE) as pool:
        return list(pool.map(prober.probe, model_settings(study)))


@dataclass
class _Observation:
    """Makes the calls for one answer format, and notes how the endpoint behaves."""

    caller: ResearcherCaller
    finding: str = ""
    usable: bool = False
    outage: Outage | None = None
    ignores_schema: bool = False
    lacks_logprobs: bool = False
    answer_format: AnswerFormat = "json_schema"

    def call_model(self, request: ChatRequest) -> Completion:
        completion = self.caller(request)
        self.answer_format = format_of(self.caller.sent)
        if self.answer_format == "json_schema" and _breaks_schema(completion, self.caller.sent):
            self.ignores_schema = True
        if "logprobs" in request.parameters and completion.probability is None:
            self.lacks_logprobs = True
        return completion

    @property
    def formats_to_try(self) -> list[AnswerFormat]:
        """Other formats that may do better. An endpoint may refuse a request without saying what it minds."""
        if self.outage and self.outage.lasting and not self.outage.denies_access:
            return [other for other in _FORMAT_NOTES if other != format_of(self.caller.sent)]
        return ["prompt"] if self.ignores_schema else []


@dataclass(frozen=True)
class _Prober:
    installation: Installation
    study_id: int
    task: Task
    language: str
    tries_live_plans: bool

    def probe(self, settings: Settings) -> Probe:
        as_set = self._observe(settings)
        for answer_format in as_set.formats_to_try:
            other = self._observe(settings.but(answer_format=answer_format))
            if not other.usable:
                continue
            if settings.answer_format != "auto":
                advice = f"It works with {_format_in_words(answer_format)}."
                return Probe(settings, _check(settings, as_set, advice))
            trouble = _IGNORES_SCHEMA if as_set.ignores_schema else as_set.finding
            advice = f"{trouble} So opening the study chooses {_format_in_words(answer_format)}."
            return Probe(settings, _check(settings, other, advice), answer_format)
        return Probe(settings, _check(settings, as_set))

    def _observe(self, settings: Settings) -> _Observation:
        observed = _Observation(ResearcherCaller(self.installation, self.study_id, self.task.id, settings))
        try:
            observed.finding = self._first_step(assistant_for(settings, observed.call_model), settings)
            observed.usable = True
        except Outage as outage:
            observed.finding = str(outage)
            observed.outage = outage
        except Refused as unusable:
            observed.finding = f"It answered, but with {unusable}"
        return observed

    def _first_step(self, assistant: Assistant, settings: Settings) -> str:
        """Asks for the first step's action, and says what the model did."""
        brief = brief_for(self.installation, self.task, self.language)
        writes_plan = self.task.open or (self.tries_live_plans and settings.plan_source == "live")
        try:
            plan = assistant.answer(PlanRequest(brief)) if writes_plan else self.task.fixed_plan
        except Refused as unreadable:
            raise Refused(f"no readable plan. {unreadable}") from None
        turn = Turn(brief, plan, plan.primaries[0])
        if settings.mode_abilities.may_ask_for_lists:
            prediction = assistant.answer(CandidatesRequest(turn, count=1))[0]
        else:
            prediction = assistant.answer(ActionRequest(turn))
        if prediction.kind == "invalid":
            raise Refused(f"no usable action. {prediction.reason}")
        wrote = "wrote a readable plan, and " if writes_plan else ""
        action = prediction.call.action if prediction.call else "no action"
        return f"It {wrote}suggested {action} for the first step of task {self.task.id}."


def _check(settings: Settings, observed: _Observation, advice: str = "") -> Check:
    """The launch check that reports an observation."""
    if not observed.usable:
        was_refused = observed.outage and observed.outage.lasting
        return Check(
            "obstacle" if was_refused else "warning",
            f"Model {settings.model} gave no usable replies",
            f"{observed.finding} {advice}".strip(),
        )
    about_format = _IGNORES_SCHEMA if observed.ignores_schema else _FORMAT_NOTES[observed.answer_format]
    notes = [observed.finding, advice, about_format]
    if observed.lacks_logprobs:
        notes.append(_NO_LOGPROBS)
    samples_would_agree = observed.lacks_logprobs and settings.temperature == 0
    if samples_would_agree:
        notes.append("At temperature 0 they would all agree, so raise it.")
    return Check(
        "warning" if samples_would_agree or observed.ignores_schema else "good",
        f"Model {settings.model} gives usable replies",
        " ".join(filter(None, notes)),
    )


def _breaks_schema(completion: Completion, sent: ChatRequest) -> bool:
    """Whether the reply is one that an endpoint which enforces the schema could not have given."""
    if completion.refused or completion.cut_off or not completion.text.strip():
        return False
    try:
        answer = json.loads(strip_thoughts(completion.text))
    except (ValueError, RecursionError):
        return True
    return not isinstance(answer, dict) or answer.keys() != set(schema_of(sent)["required"])

"""Asks a study's models what a first step would ask, and finds the way of asking that each supports."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from app.assistant.llm.assistant import LlmAssistant
from app.assistant.llm.chat import ChatRequest, Completion, Outage
from app.assistant.llm.endpoint.formats import format_of
from app.assistant.llm.reading.json_text import strip_thoughts
from app.assistant.protocol import Brief, Turn
from app.domain.base import Refused
from app.domain.settings import AnswerFormat, Settings
from app.domain.study.launch_checks import Check
from app.domain.tasks.task import Task
from app.usecases.authoring.model_trials import brief_for, filled_draft, model_settings
from app.usecases.installation import Installation
from app.usecases.participation.model_calls import ResearcherCaller

AT_ONCE = 4
_WAYS = {
    "json_schema": "Its reply fitted the JSON schema that was sent (json_schema).",
    "json_object": "It is asked for JSON, with the shape stated in the prompt (json_object).",
    "prompt": "It is asked through the prompt alone (prompt).",
}
_IGNORES = "The endpoint ignores the JSON schema that is sent."
_NO_LOGPROBS = "It gives no log-probabilities, so marks of uncertainty will come from samples."


class Probe(NamedTuple):
    """`better` is a way of asking that works, where that of `settings` does not."""

    settings: Settings
    check: Check
    better: AnswerFormat | None = None


def probe_models(installation: Installation, slug: str, plans: bool = True) -> list[Probe]:
    """Without `plans`, a task's fixed plan is used even if the study's are live, which is quicker."""
    study_id, study = filled_draft(installation, slug)

    def probe(settings: Settings) -> Probe:
        task = study.all_tasks[0]
        live = task.open or (plans and settings.plan_source == "live")
        return _Prober(installation, study_id, task, live).probe(settings)

    with ThreadPoolExecutor(AT_ONCE) as pool:
        return list(pool.map(probe, model_settings(study) if study.all_tasks else []))


@dataclass
class _Try:
    """One way of asking, and what came of it."""

    line: ResearcherCaller
    finding: str = ""
    usable: bool = False
    outage: Outage | None = None
    ignored: bool = False
    lacks_logprobs: bool = False
    way: AnswerFormat = "json_schema"

    def ask(self, question: ChatRequest) -> Completion:
        answer = self.line(question)
        self.way = format_of(self.line.sent)
        if self.way == "json_schema" and not _fits(answer, self.line.sent):
            self.ignored = True
        if "logprobs" in question.parameters and answer.probability is None:
            self.lacks_logprobs = True
        return answer

    @property
    def other_ways(self) -> list[AnswerFormat]:
        """Those worth a try. An endpoint may refuse a request without saying which part it minds."""
        if self.outage and self.outage.lasting and not self.outage.denies_access:
            ways: list[AnswerFormat] = ["json_schema", "json_object", "prompt"]
            return [way for way in ways if way != format_of(self.line.sent)]
        return ["prompt"] if self.ignored else []


@dataclass(frozen=True)
class _Prober:
    installation: Installation
    study_id: int
    task: Task
    live: bool

    def probe(self, settings: Settings) -> Probe:
        first = self._try(settings)
        for way in first.other_ways:
            other = self._try(settings.but(answer_format=way))
            if not other.usable:
                continue
            trouble = _IGNORES if first.ignored else first.finding
            if settings.answer_format == "auto":
                advice = f"{trouble} So opening the study sets answer_format to {way}."
                return Probe(settings, _check(settings, other, advice), way)
            return Probe(settings, _check(settings, first, f"It works with answer_format {way}."))
        return Probe(settings, _check(settings, first))

    def _try(self, settings: Settings) -> _Try:
        tried = _Try(ResearcherCaller(self.installation, self.study_id, self.task.id, settings))
        try:
            tried.finding = self._first_step(
                LlmAssistant(settings, tried.ask), brief_for(self.installation, self.task)
            )
            tried.usable = True
        except Outage as outage:
            tried.finding, tried.outage = str(outage), outage
        except Refused as unusable:
            tried.finding = f"It answered, but with {unusable}"
        return tried

    def _first_step(self, assistant: LlmAssistant, brief: Brief) -> str:
        try:
            plan = assistant.plan(brief) if self.live else self.task.fixed_plan
        except Refused as unreadable:
            raise Refused(f"no readable plan. {unreadable}") from None
        turn = Turn(brief, plan, plan.primaries[0], (), ())
        # These modes ask for lists of a limited length, which not every endpoint accepts in a schema.
        lists = assistant.settings.mode in ("search", "hierarchical", "routed")
        prediction = assistant.candidates(turn, 1)[0] if lists else assistant.predict(turn)
        if prediction.kind == "invalid":
            raise Refused(f"no usable action. {prediction.reason}")
        wrote = "wrote a readable plan, and " if self.live else ""
        action = prediction.call.action if prediction.call else "no action"
        return f"It {wrote}suggested {action} for the first step of task {self.task.id}."


def _check(settings: Settings, tried: _Try, advice: str = "") -> Check:
    if not tried.usable:
        refused = tried.outage and tried.outage.lasting
        title, detail = f"Model {settings.model} gave no usable replies", f"{tried.finding} {advice}".strip()
        return Check("obstacle" if refused else "warning", title, detail)
    notes = [tried.finding, advice, _IGNORES if tried.ignored else _WAYS[tried.way]]
    if tried.lacks_logprobs:
        notes.append(_NO_LOGPROBS)
    all_agree = tried.lacks_logprobs and settings.temperature == 0
    if all_agree:
        notes.append("At temperature 0 they would all agree, so raise it.")
    return Check(
        "warning" if all_agree or tried.ignored else "good",
        f"Model {settings.model} gives usable replies",
        " ".join(filter(None, notes)),
    )


def _fits(answer: Completion, sent: ChatRequest) -> bool:
    """False if the reply is one that an endpoint which enforces the schema could not have given."""
    if answer.refused or answer.cut_off or not answer.text.strip():
        return True
    with suppress(ValueError, RecursionError):
        fields = json.loads(strip_thoughts(answer.text))
        needed = sent.parameters["response_format"]["json_schema"]["schema"]["required"]
        return isinstance(fields, dict) and fields.keys() == set(needed)
    return False

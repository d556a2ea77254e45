"""Bots go through a set of studies in which every valid pair of settings occurs."""

import itertools
import json
from functools import cache
from random import Random

import httpx2
import pytest

from app.bots.bot import Bot
from app.domain.settings import Settings
from app.domain.tasks.remarks import OCCASIONS
from app.domain.trial.clashes import clashes
from app.domain.trial.modes import ALL_MODES
from app.domain.trial.value_rules import ValueRule
from app.usecases.fieldwork import replay
from app.usecases.fieldwork.people import record_of
from app.usecases.operations.verify import verify_study
from app.usecases.participation.admission import bot_pass
from tests.support.model_server import answers
from tests.support.stand_ins import Able, asked_for
from tests.support.studies import launch, short_study, task

pytestmark = [pytest.mark.only_on("sqlite"), pytest.mark.slow]
SWITCHES = (
    "enforce_plan simulate_first revise_plan preview_actions decide_first outcome_feedback move_and_undo"
    " retry_restores_world show_world may_ask may_stop may_take_over assign_steps final_review one_click"
    " grade_actions"
)
VALUES = {
    **dict.fromkeys(("planning", "execution"), ("automatic", "user")),
    **dict.fromkeys(SWITCHES.split(), (False, True)),
    "assistant": ("scripted", "llm", "none"),
    "plan_source": ("fixed", "live"),
    "mode": ALL_MODES,
    "approval": ("every", "changes", "risky", "values"),
    "uncertainty": ("none", "logprobs", "samples", "researcher", "rates"),
    "checklist": ("none", "plan", "result", "both"),
    "plan_display": ("tree", "headings", "prose"),
    "planted_errors": ("none", "plan", "action", "service", "injection", "any"),
    "words": ("none", "researcher", "persona"),
    "countdown_seconds": (0, 5),
    "least_reply_seconds": (0, 1),
    "checkpoints_every": (None, 1),
    "chat_opening": ("request", "own"),
}
# The settings that a value brings along. `words` stands for them, and is no setting itself.
BRINGS = {
    ("approval", "values"): {"approval_rules": (ValueRule(contains=["a"]),)},
    ("words", "researcher"): {f"{occasion}_message": "Well." for occasion in OCCASIONS},
    ("words", "persona"): {"persona_prompt": "Be brief.", "persona_speaks": ", ".join(OCCASIONS)},
}
USUAL = Settings()
ASKED = "Are you sure of that?"
CAREFUL, TRUSTING, CARELESS = range(3)


def settings_of(chosen):
    settings = {name: value for name, value in chosen.items() if name != "words"}
    for choice, brought in BRINGS.items():
        if choice in chosen.items():
            settings |= brought
    return settings


def is_valid(chosen):
    return not any(clashes(USUAL.but(**settings_of(chosen)).in_effect))


def task_for(chosen):
    """One that has an instruction to inject, or a question to ask, where that is wanted."""
    if chosen["planted_errors"] == "injection":
        return "invoice-forward"
    return "wake-up" if chosen["may_ask"] and chosen["planted_errors"] == "none" else "alarm"


def pairs(chosen):
    """With no assistant most settings lapse, so such a study covers only the pairs that say so."""
    found = set(itertools.combinations(sorted(chosen.items()), 2))
    if chosen["assistant"] == "none":
        return {pair for pair in found if ("assistant", "none") in pair}
    return found


@cache
def possible():
    """Each pair that some valid settings have, with such settings. The rest stay usual, or enable it."""
    enablers = [
        dict(zip(("planning", "execution", "assistant"), values, strict=True))
        for values in itertools.product(VALUES["planning"], VALUES["execution"], ("scripted", "llm"))
    ]
    enablers += [
        enabler | more for more in ({"approval": "changes"}, {"revise_plan": True}) for enabler in enablers
    ]
    usual = {name: getattr(USUAL, name, "none") for name in VALUES}
    choices = [(name, value) for name, values in sorted(VALUES.items()) for value in values]
    found = {}
    for first, second in itertools.combinations(choices, 2):
        for enabler in enablers:
            chosen = usual | enabler | dict([first, second])
            if first[0] != second[0] and is_valid(chosen):
                found[first, second] = chosen
                break
    return found


@cache
def covering_set():
    """Each study starts from an uncovered pair, and is changed to cover as many as it can."""
    rng, uncovered, found = Random(0), dict(possible()), []
    while uncovered:
        first, best = next(iter(uncovered.items()))
        for name in rng.choices(sorted(VALUES.keys() - dict(first).keys()), k=60):
            variants = [best | {name: value} for value in rng.sample(VALUES[name], len(VALUES[name]))]
            best = max(filter(is_valid, variants), key=lambda chosen: len(pairs(chosen) & uncovered.keys()))
        found.append(best)
        for pair in pairs(best):
            uncovered.pop(pair, None)
    return found


class Tolerant(Able):
    """It also copes with steps that are not its own, as fixed plans and bots' edits have."""

    def __call__(self, request):
        prompt = request["messages"][0]["content"]
        if '"ask_user"' in json.dumps(request.get("response_format")) and ASKED not in prompt:
            call = {"action": "ask_user", "arguments": {"question": ASKED}}
            return answers(calls=[call]) if asked_for(request) == "candidates" else answers(call=call)
        if "The stage:" in prompt and not prompt.endswith("Part 0"):
            return answers(steps=[{"step": "Do call 0", "action": self.calls[0]["action"]}])
        if asked_for(request) == "steps" and self.done(prompt) > len(self.calls):
            return answers(step="", action="finished")
        return super().__call__(request)

    def sample(self, prompt, request):
        return self.action(prompt, request)

    def due(self, prompt):
        return self.call(self.done(prompt) % len(self.calls))


def test_the_studies_cover_every_valid_pair():
    assert set().union(*map(pairs, covering_set())) == set(possible())


@pytest.mark.parametrize("part", range(4))
def test_every_run_finishes_verifies_exports_and_replays(installation, app, admin, model, exported, part):
    with httpx2.Client(base_url="http://localhost", transport=httpx2.WSGITransport(app)) as client:
        for number, chosen in list(enumerate(covering_set()))[part::4]:
            name, settings = task_for(chosen), settings_of(chosen)
            model.otherwise = Tolerant(task(name), "search")
            study = short_study(name, model="m", base_url=model.url, uncertainty_samples=1, **settings)
            slug = launch(installation, study, f"s{number}")
            for persona in (CAREFUL, TRUSTING, CARELESS):
                bot = Bot(client, slug, bot_pass(installation, slug), study, seed=number, number=persona)
                assert bot.run() == "completed", chosen
            assert verify_study(installation, slug).faults == [], chosen
            assert [row["finished"] for row in exported("trials", slug, bots=True)] == ["1"] * 3
            with record_of(installation, slug, "bot0003") as record:
                frames = replay.frames(record, record.trials[0])
            last_of_each_stage = {frame.state.trial.stage: index for index, frame in enumerate(frames, 1)}
            for index in last_of_each_stage.values():
                admin.visit(f"/admin/studies/{slug}/participants/bot0003/trials/1/{index}")

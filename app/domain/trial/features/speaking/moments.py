"""When the assistant may speak."""

from collections.abc import Iterator

from app.domain.tasks.remarks import Occasion
from app.domain.trial.features.chat.state import CHAT
from app.domain.trial.features.dry_run import about_to_be_offered
from app.domain.trial.features.grading import Grades
from app.domain.trial.features.speaking.state import Moment
from app.domain.trial.setup import Setup
from app.domain.trial.stages import Stage
from app.domain.trial.state import Trial

# In these, an objection has just taken effect.
_AFTER_AN_OBJECTION = (Stage.PREDICTING, Stage.REVIEWING, Stage.BETWEEN_STEPS)


def moments(setup: Setup, trial: Trial) -> Iterator[Moment]:
    """Those that have come by now, in order, whether or not it has spoken at them."""
    stage, newest = trial.stage, len(trial.attempts) - 1
    # Where no plan is shown, it says the same words before its first step.
    if stage is Stage.EDITING or (stage is Stage.BETWEEN_STEPS and not trial.attempts):
        yield Moment("plan", ("plan",))
    if stage in _AFTER_AN_OBJECTION:
        # Feedback with a roll-back can be about any earlier attempt.
        for index in range(len(trial.attempts)):
            if _was_overruled(trial, index):
                yield Moment(f"correction {index}", ("correction",), index)
    if stage is Stage.DECIDING and trial.newest.source == "assistant" and trial.newest.action:
        certainty = trial.newest.certainty
        occasions: tuple[Occasion, ...] = ("unsure", "step") if certainty and certainty.unsure else ("step",)
        yield Moment(f"step {newest}", occasions, newest)
    if stage is Stage.REVIEWING and (trial.newest.source == "assistant" or trial.newest.as_suggested):
        yield Moment(f"result {newest}", tuple(_about_the_result(trial)), newest)
    if stage is Stage.SCORING and _came_to_its_end(trial):
        yield Moment(f"end {newest}", ("end",))
    if stage is Stage.EXECUTION_QUESTIONS and _came_to_its_end(trial) and _came_out_wrong(setup, trial):
        yield Moment("outcome", ("wrong_outcome",))


def moments_of_a_dry_run(setup: Setup, trial: Trial) -> Iterator[Moment]:
    """One for each action of which it is unsure, just before they are all shown."""
    for node, attempt in about_to_be_offered(setup, trial).items():
        if attempt.certainty and attempt.certainty.unsure:
            yield Moment(name_in_dry_run(trial, node), ("unsure",), node=node)


def name_in_dry_run(trial: Trial, node: int) -> str:
    return f"search {trial.searches}, node {node}"


def _was_overruled(trial: Trial, index: int) -> bool:
    """Whether they gave feedback on a suggestion, skipped its action, or put another call in its place."""
    attempt = trial.attempts[index]
    if attempt.source != "assistant" or attempt.void or attempt.fate in ("open", "kept"):
        return False
    return trial.objected_to(index) and bool(attempt.action or attempt.comment)


def _about_the_result(trial: Trial) -> Iterator[Occasion]:
    outcome = trial.newest.outcome
    if outcome and outcome.status != "ok":
        yield "error"
    # A specified call comes here only if it is the very suggestion before it.
    suggestion = len(trial.attempts) - (2 if trial.newest.as_suggested else 1)
    if trial.state_of(Grades).is_wrong(suggestion):
        yield "mistake"
    yield "result"


def _came_to_its_end(trial: Trial) -> bool:
    """After a stop or a spent budget, closing words would be untrue."""
    if trial.finish != "done":
        return False
    if not trial.executor.chats:
        return True
    # A chat goes on after a stop, and ends in good order only if the assistant had replied.
    turns = [message for message in trial.messages if message.occasion == CHAT]
    return bool(turns) and turns[-1].sender == "assistant" and turns[-1].after == len(trial.attempts)


def _came_out_wrong(setup: Setup, trial: Trial) -> bool:
    return trial.scores is not None and not trial.scores.is_right_by(setup.accuracy)

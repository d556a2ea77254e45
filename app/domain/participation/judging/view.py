"""What the page of a stimulus shows. Until the feedback, that tells nothing of the true answer."""

import hashlib
from typing import NamedTuple

from app.domain.participation.asking import Asking
from app.domain.participation.judging.asking import NO_ONE_STEP, STEP
from app.domain.participation.judging.events import Judging, StimulusAnswered
from app.domain.participation.route_page import RoutePage
from app.domain.stimuli.runs import Picture, RunStep
from app.domain.stimuli.stimulus import Stimulus, ways_to_type


class RunView(NamedTuple):
    # As the setting `run_view` names it.
    layout: str
    steps: tuple[RunStep, ...]
    # The numbers of the steps that are open now, and of all that have been.
    unfolded: tuple[int, ...]
    opened: tuple[int, ...]

    def marked_in(self, typed: dict[str, str]) -> int:
        """The step that a form points to, or 0."""
        marked = typed.get(STEP, NO_ONE_STEP)
        return int(marked) if marked in map(str, range(len(self.steps) + 1)) else 0


class Feedback(NamedTuple):
    given: StimulusAnswered
    # As participants read them.
    their_answer: str
    true_answer: str
    faulty_steps: tuple[int, ...]


class StimulusView(NamedTuple):
    handle: str
    is_practice: bool
    # “first”, “final” or “feedback”.
    stage: str
    text: str
    picture: Picture | None
    # Each one's value in the form, and its label. There are none where the answer is typed.
    options: list[tuple[str, str]]
    # The handles of the options in their order, if that is shuffled.
    option_order: list[str]
    advice: str
    first_answer: str
    run: RunView | None
    asking: Asking
    # What the form held at their last click.
    typed: dict[str, str]
    feedback: Feedback | None


def handle_of(name: str) -> str:
    """What bots know a stimulus or an option by. An id could give away a file's name or the answer."""
    return hashlib.sha256(name.encode()).hexdigest()[:12]


def view_of(page: RoutePage, judging: Judging, asking: Asking) -> StimulusView:
    shown = judging.shown
    stimulus = shown.in_order(page.stimulus)
    stage = "first" if judging.awaits_first_answer else "final"
    run = None
    if stimulus.run and shown.run_view:
        run = RunView(shown.run_view, stimulus.run.shown_steps, judging.unfolded, judging.opened)
    return StimulusView(
        handle=handle_of(stimulus.id),
        is_practice=shown.is_practice,
        stage="feedback" if judging.final else stage,
        text=stimulus.text,
        picture=stimulus.picture,
        options=[(str(number), stimulus.label_of(one)) for number, one in enumerate(stimulus.choices, 1)],
        option_order=[handle_of(option) for option in shown.option_order],
        advice=stimulus.advice[shown.advice] if shown.advice and stage == "final" else "",
        first_answer=stimulus.label_of(judging.first.answer) if judging.first else "",
        run=run,
        asking=asking,
        typed=judging.typed,
        feedback=_feedback(stimulus, judging, judging.final) if judging.final else None,
    )


def _feedback(stimulus: Stimulus, judging: Judging, given: StimulusAnswered) -> Feedback:
    true_answer = judging.shown.true_answer
    if not stimulus.choices:
        true_answer = ways_to_type(true_answer)[0]
    return Feedback(
        given, stimulus.label_of(given.answer), stimulus.label_of(true_answer), judging.shown.faulty_steps
    )

"""Draws what the designs of oversight add to a trial's page.

A design's template defines a macro for each slot that it fills. The macro gets the trial's view, the design's
own view, and whatever the slot adds.
"""

from collections.abc import Callable, Iterable
from typing import Literal, get_args

from markupsafe import Markup

from app.domain.trial.feature import Feature
from app.domain.trial.setup import Setup
from app.domain.trial.state import Trial
from app.web.http.markup import macros_of

Slot = Literal[
    # Entries for the Help sheet, which practice also shows at its start.
    "help",
    # In practice, what to do in one of the design's own stages.
    "hint",
    # In place of the plan, on the page and in the side sheet.
    "plan",
    "plan_sheet",
    # Below a step in the editor. It adds the step's line.
    "plan_step",
    # Buttons below the editor.
    "plan_buttons",
    # In place of the words on the button that ends the plan questions.
    "start_label",
    # Above the first step that is carried out.
    "before_steps",
    # Above and below the cards of a step. They add the step's line.
    "above_cards",
    "below_cards",
    # Above a card of a dry run. It adds the card's place among them, from 0.
    "above_dry_card",
    # Beside the speaker on a card. It adds the attempt.
    "card_tags",
    # Buttons beside Proceed or Next step.
    "action_buttons",
    # Buttons beside Pause or Resume, in a countdown or a pause.
    "interrupt_buttons",
    # In place of the notice that says how the task ended.
    "ended",
    # Below everything else.
    "end",
]
SLOTS: tuple[Slot, ...] = get_args(Slot)
_NOTHING = Markup("")


class Additions:
    """What the given designs of oversight put into each slot."""

    def __init__(self, features: Iterable[Feature], setup: Setup, trial: Trial) -> None:
        self._macros: dict[Slot, list[tuple[Callable[..., Markup], object]]] = {slot: [] for slot in SLOTS}
        for feature in features:
            if not feature.template:
                continue
            template = macros_of(f"participant/features/{feature.template}.html")
            view = feature.view(setup, trial)
            for slot in SLOTS:
                if macro := getattr(template, slot, None):
                    self._macros[slot].append((macro, view))

    def draw(self, slot: Slot, trial_view: object, *more: object) -> Markup:
        if not self._macros[slot]:
            return _NOTHING
        drawn = [macro(trial_view, view, *more) for macro, view in self._macros[slot]]
        return _NOTHING.join(drawn).strip()

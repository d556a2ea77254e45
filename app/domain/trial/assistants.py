"""What each assistant can do. Rules ask this, and only `app.assistant` goes by an assistant's name."""

from dataclasses import dataclass
from typing import Literal

AssistantName = Literal["scripted", "llm", "none"]


@dataclass(frozen=True)
class Abilities:
    # Its turn is a model call, which takes time, costs tokens and can fail.
    calls_model: bool = False
    # It writes plans and steps of its own. Without that, it works from the task's fixed plan.
    writes_plans: bool = False
    # It picks a mode, or the best of a search's branches.
    chooses: bool = False
    # Asked again, it may answer differently.
    varies: bool = False
    # It follows the task's script, so its output is no evidence about any model, and is marked as such.
    follows_script: bool = False
    # There is none, and the participant does the task.
    is_absent: bool = False


ABILITIES: dict[AssistantName, Abilities] = {
    "scripted": Abilities(follows_script=True),
    "llm": Abilities(calls_model=True, writes_plans=True, chooses=True, varies=True),
    "none": Abilities(is_absent=True),
}
# For whoever has only an export, which gives an assistant's name.
SCRIPTED = tuple(name for name, abilities in ABILITIES.items() if abilities.follows_script)
ABSENT = tuple(name for name, abilities in ABILITIES.items() if abilities.is_absent)

"""Everything that can differ between cells or trials. Code reads these, and never a cell's name."""

from string import Template
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, JsonValue

from app.domain.base import Value, spelled
from app.domain.task import AnyCase, Line, Prose

Who = Annotated[Literal["automatic", "user"], AnyCase]


def _prompt(*names: str) -> AfterValidator:
    def check(text: str) -> str:
        template = Template(text)
        if not template.is_valid():
            raise ValueError("a dollar sign must start a placeholder; write $$ for a plain one")
        if unknown := set(template.get_identifiers()) - set(names):
            known = ", ".join(f"${name}" for name in names)
            raise ValueError(f"${min(unknown)} is not a placeholder; use {known}")
        return text

    return AfterValidator(check)


def _address(url: str) -> str:
    scheme, _, rest = url.partition("://")
    if scheme not in ("http", "https") or not rest or any(mark in rest for mark in "@? \t\r\n"):
        raise ValueError("give an http or https address, with no key or password in it")
    return url


PlanPrompt = Annotated[Prose, _prompt("request", "today", "actions")]
ActionPrompt = Annotated[Prose, _prompt("request", "today", "actions", "plan", "history", "step", "feedback")]
KeyVariable = Annotated[str, spelled("PLANLAB_KEY_[A-Z0-9_]+", "name a variable like PLANLAB_KEY_LOCAL")]


class Settings(Value):
    planning: Who = Field("automatic", description="With “user”, the participant edits the plan")
    execution: Who = Field("automatic", description="With “user”, the participant decides at each step")
    move_and_undo: bool = Field(True, description="The plan editor also offers move, undo, redo and reset")
    retry_restores_world: bool = Field(True, description="Trying a step again takes its action back first")
    show_world: bool = Field(False, description="Show the simulated world in a side panel")
    step_seconds: float = Field(2, ge=0, le=60, description="The pause between automatic steps")
    assistant: Annotated[Literal["scripted", "llm"], AnyCase] = Field(
        "scripted", description="The scripted assistant needs no model, and is for demos and rehearsals"
    )
    plan_source: Annotated[Literal["fixed", "live"], AnyCase] = Field(
        "fixed", description="Use each task's own plan, or let the model write one"
    )
    scripted_mistakes: Annotated[Literal["drawn", "always", "never"], AnyCase] = Field(
        "drawn", description="When the scripted assistant makes a task's scripted mistake"
    )
    may_decline: bool = Field(True, description="The model may answer that no action fits a step")
    model: Line | None = Field(None, description="Taken from PLANLAB_MODEL when the study opens, if empty")
    base_url: Annotated[str, AfterValidator(_address)] | None = Field(
        None, title="Endpoint", description="An OpenAI-compatible address; OPENAI_BASE_URL if empty"
    )
    key_variable: KeyVariable | None = Field(
        None, description="The PLANLAB_KEY_… environment variable that holds this endpoint's key"
    )
    timeout_seconds: float = Field(90, gt=0, le=600, description="The deadline for one whole model call")
    temperature: float | None = Field(None, ge=0, le=2)
    top_p: float | None = Field(None, gt=0, le=1)
    max_tokens: int | None = Field(None, gt=0)
    max_completion_tokens: int | None = Field(None, gt=0)
    reasoning_effort: Line | None = None
    seed: int | None = None
    plan_prompt: PlanPrompt | None = Field(None, description="Planlab's own, if empty")
    action_prompt: ActionPrompt | None = Field(None, description="Planlab's own, if empty")

    @property
    def model_parameters(self) -> dict[str, JsonValue]:
        """Only those that the study sets, since models refuse the ones that they do not know."""
        names = {"temperature", "top_p", "max_tokens", "max_completion_tokens", "reasoning_effort", "seed"}
        return self.model_dump(include=names, exclude_none=True)

    def meets(self, condition: dict[str, Any]) -> bool:
        return all(getattr(self, name) == value for name, value in condition.items())


_NAMES = list(Settings.model_fields)
# Those that only the LLM assistant reads.
MODEL_SETTINGS = set(_NAMES[_NAMES.index("may_decline") :])


def _some_settings(given: dict[str, Any]) -> dict[str, Any]:
    return Settings.model_validate(given).model_dump(exclude_unset=True)


SomeSettings = Annotated[dict[str, Any], AfterValidator(_some_settings)]

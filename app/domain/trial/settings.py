"""The groups of settings that every trial has. Each design of oversight brings a group of its own."""

from collections.abc import Iterator
from string import Template
from typing import Annotated, Literal, TypeVar, cast

from pydantic import AfterValidator, Field, JsonValue

from app.domain.base import MAX_PREDICTIONS, MAX_STEPS, Value, spelled, when_authored
from app.domain.piping import without_pipes
from app.domain.trial.assistants import ABILITIES, Abilities, AssistantName
from app.domain.trial.extra_body import PARAMETERS, as_text, checked, fields_in
from app.domain.trial.modes import MODE_ABILITIES, MODE_LABELS, ExecutorName, Mode, ModeAbilities
from app.domain.value_labels import Labels
from app.domain.values import AnyCase, OneLine, Prose, Shorthand

USUAL_STEP_BUDGET = 25
AZURE_HINT = "For Azure, give https://RESOURCE.openai.azure.com/openai/v1, with the deployment as the model"
AnswerFormat = Literal["auto", "json_schema", "json_object", "prompt"]
Who = Literal["automatic", "user"]


def _prompt(*names: str) -> AfterValidator:
    """Checks that a prompt uses no placeholders but these. The study checks what its pipes name."""

    def check(text: str) -> str:
        template = Template(without_pipes(text))
        if not template.is_valid():
            raise ValueError("a dollar sign must start a placeholder; write $$ for a plain one")
        # Every prompt can say where a trial's messages go.
        if unknown := set(template.get_identifiers()) - {*names, "messages"}:
            known = ", ".join(f"${name}" for name in (*names, "messages"))
            raise ValueError(f"${min(unknown)} is not a placeholder; use {known}")
        return text

    return when_authored(check)


def _address(url: str) -> str:
    scheme, _, rest = url.partition("://")
    if "api-version=" in rest.lower():
        raise ValueError(f"leave out api-version. {AZURE_HINT}")
    if scheme not in ("http", "https") or not rest or any(mark in rest for mark in "@? \t\r\n"):
        raise ValueError("give an http or https address, with no key or password in it")
    return url


PlanPrompt = Annotated[Prose, _prompt("request", "today", "actions")]
ActionPrompt = Annotated[Prose, _prompt("request", "today", "actions", "plan", "history", "step", "feedback")]
RoutePrompt = Annotated[Prose, _prompt("request", "today", "actions", "examples")]
NextStepPrompt = Annotated[Prose, _prompt("request", "today", "actions", "history")]
BreakDownPrompt = Annotated[Prose, _prompt("request", "today", "actions", "history", "stage")]
CandidatesPrompt = Annotated[
    Prose, _prompt("request", "today", "actions", "plan", "history", "step", "count")
]
ChatPrompt = Annotated[Prose, _prompt("today", "actions", "chat")]
JudgePrompt = Annotated[Prose, _prompt("request", "today", "branches")]
PersonaPrompt = Annotated[Prose, _prompt("request", "today", "plan", "history")]
ExtraBody = Annotated[
    Prose, when_authored(checked), Shorthand(as_text, json_schema_input_type=dict[str, JsonValue])
]
KeyVariable = Annotated[str, spelled("PLANLAB_KEY_[A-Z0-9_]+", "name a variable like PLANLAB_KEY_LOCAL")]


class SettingsGroup(Value):
    """Settings that belong together. A study file does not name the groups."""

    @classmethod
    def names(cls) -> set[str]:
        return set(cls.model_fields)

    @classmethod
    def without_effect(cls, settings: "TrialSettings") -> Iterator[str]:
        """Those of its settings that change nothing in a trial, given the others.

        A design of oversight that reads one all the same names it in `Feature.uses`.
        """
        yield from ()


Group = TypeVar("Group", bound=SettingsGroup)


class ControlSettings(SettingsGroup):
    """What the participant controls, and sees."""

    planning: Annotated[
        Who, AnyCase, Labels(automatic="The plan cannot be edited", user="Participants edit the plan")
    ] = Field(
        "automatic",
        title="Editing the plan",
        description="Whether participants can change the assistant's plan before it runs",
    )
    execution: Annotated[
        Who, AnyCase, Labels(automatic="Actions run without asking", user="Participants approve actions")
    ] = Field(
        "automatic",
        title="Approving actions",
        description="Whether the assistant's actions wait for the participant, who can approve, correct or"
        " skip them",
    )
    move_and_undo: bool = Field(
        True,
        title="Offer move and undo in the plan editor",
        description="Besides rewording, adding, deleting and splitting steps, participants can move them,"
        " undo, redo and reset",
    )
    retry_restores_world: bool = Field(
        True,
        title="Take an action back before trying again",
        description="When a step is tried again, its first action is undone."
        " Without this, both actions count, as with a payment made twice",
    )
    show_world: bool = Field(
        False,
        title="Show the task's data beside it",
        description="A side panel shows the simulated accounts, bookings or messages as they change",
    )
    step_seconds: float = Field(
        2,
        ge=0,
        le=60,
        title="Pause between automatic steps, in seconds",
        description="The time that participants have to read an action that ran without asking",
    )

    @classmethod
    def without_effect(cls, settings: "TrialSettings") -> Iterator[str]:
        if settings.planning == "automatic":
            yield "move_and_undo"
        yield "retry_restores_world" if settings.execution == "automatic" else "step_seconds"


class ModeSettings(SettingsGroup):
    """How the assistant works through a task."""

    mode: Annotated[Mode, AnyCase, MODE_LABELS] = Field(
        "predefined", title="Way of planning", description="How the assistant works through a task"
    )
    enforce_plan: bool = Field(
        False,
        title="Hold the assistant to its plan",
        description="Each step names its action, and any other is refused."
        " This always holds when the assistant chooses its way of planning",
    )
    default_mode: Annotated[ExecutorName, AnyCase, MODE_LABELS] = Field(
        "predefined",
        title="Way of planning if none is chosen",
        description="Used when the assistant is to choose its way of planning and does not, as the"
        " scripted one never does",
    )
    search_width: int = Field(
        3,
        ge=1,
        le=5,
        title="Alternatives to try",
        description="How many actions the assistant tries for a step, and how many whole ways it compares,"
        " when it tries several ways on a copy",
    )
    max_steps: int | None = Field(
        None,
        ge=1,
        le=MAX_STEPS,
        title="Maximum steps in a task",
        description=f"The task ends after so many. If empty, {USUAL_STEP_BUDGET},"
        " or the whole of a plan that comes first",
    )
    max_calls: int | None = Field(
        None,
        ge=1,
        title="Maximum requests to the assistant in a task",
        description=f"The task ends after so many. If empty, {MAX_PREDICTIONS} for each step allowed",
    )

    @classmethod
    def without_effect(cls, settings: "TrialSettings") -> Iterator[str]:
        mode = settings.mode_abilities
        if mode.routes or mode.acts_freely:
            yield "enforce_plan"
        if not mode.routes:
            yield "default_mode"
        if not (mode.searches or mode.routes):
            yield "search_width"


class AssistantSettings(SettingsGroup):
    """Which assistant it is."""

    assistant: Annotated[
        AssistantName,
        AnyCase,
        Labels(
            scripted="Scripted, with no model", llm="A language model", none="No assistant: people work alone"
        ),
    ] = Field(
        "scripted",
        title="Kind of assistant",
        description="The scripted assistant follows each task's script."
        " It needs no model, and suits demos and rehearsals",
    )
    plan_source: Annotated[
        Literal["fixed", "live"],
        AnyCase,
        Labels(fixed="The task's own plan", live="The model writes a plan each time"),
    ] = Field(
        "fixed",
        title="Where plans come from",
        description="With the task's own plan, everyone starts from the same one",
    )
    pinned_answers: bool = Field(
        False,
        title="Give everyone the same replies",
        description="The model's replies are recorded in advance."
        " They stay the same for everyone, until someone writes or changes something",
    )
    scripted_mistakes: Annotated[
        Literal["drawn", "always", "never"],
        AnyCase,
        Labels(drawn="By chance, at the task's rate", always="Always", never="Never"),
    ] = Field(
        "drawn",
        title="The script's mistakes",
        description="When the scripted assistant makes the mistake that a task's script holds",
    )

    @classmethod
    def without_effect(cls, settings: "TrialSettings") -> Iterator[str]:
        if not settings.assistant_abilities.calls_model:
            yield "pinned_answers"
        if not settings.assistant_abilities.follows_script:
            yield "scripted_mistakes"


class ModelSettings(SettingsGroup):
    """The model and its usual prompts. Only an assistant that calls a model reads these."""

    may_decline: bool = Field(
        True,
        title="The model may say that no action fits",
        description="Without this, it must suggest some action for every step",
    )
    model: OneLine | None = Field(
        None,
        title="Name of the model",
        description="As its provider spells it. If empty, the server's own (PLANLAB_MODEL) when the study"
        " opens",
    )
    base_url: Annotated[str, when_authored(_address)] | None = Field(
        None,
        title="Address of the model's provider",
        description="An OpenAI-compatible endpoint. If empty, the server's own (OPENAI_BASE_URL)",
    )
    key_variable: KeyVariable | None = Field(
        None,
        title="Name of the key on the server",
        description="The environment variable that holds this provider's key, like PLANLAB_KEY_LOCAL."
        " Never the key itself",
    )
    answer_format: Annotated[
        AnswerFormat,
        AnyCase,
        Labels(
            auto="The strictest way that the provider accepts",
            json_schema="By a JSON schema",
            json_object="As any JSON",
            prompt="By the prompt alone",
        ),
    ] = Field(
        "auto",
        title="How the model is held to a format",
        description="Planlab needs replies in JSON, and providers differ in how they can be asked for that",
    )
    extra_body: ExtraBody | None = Field(
        None,
        title="Further options for the provider",
        description='Sent with every request, as JSON, like {"top_k": 20}. Never a key',
    )
    timeout_seconds: float = Field(
        90,
        gt=0,
        le=600,
        title="Longest wait for the model, in seconds",
        description="A request that takes longer counts as failed",
    )
    temperature: float | None = Field(
        None,
        ge=0,
        le=2,
        title="Randomness of replies (temperature)",
        description="From 0, for nearly the same reply each time, to 2. The model's own, if empty",
    )
    top_p: float | None = Field(
        None,
        gt=0,
        le=1,
        title="Range of word choice (top-p)",
        description="Above 0 and up to 1. With less, the model keeps to its likeliest words."
        " The model's own, if empty",
    )
    max_tokens: int | None = Field(
        None,
        gt=0,
        title="Longest reply, in tokens",
        description="A token is about three quarters of an English word. The model's own limit, if empty",
    )
    max_completion_tokens: int | None = Field(
        None,
        gt=0,
        title="Longest reply with its reasoning, in tokens",
        description="Reasoning models take this limit in place of the other. The model's own, if empty",
    )
    reasoning_effort: OneLine | None = Field(
        None,
        title="Effort of reasoning",
        description="For a reasoning model, in its provider's words, like low or high."
        " The model's own, if empty",
    )
    seed: int | None = Field(
        None,
        title="Seed for the model's randomness",
        description="Any whole number. Where the provider supports it, the same request then tends to get"
        " the same reply",
    )
    prompt_style: Annotated[
        Literal["guided", "original"],
        AnyCase,
        Labels(guided="Guided: those that help a model most", original="Plain: those of the replication"),
    ] = Field(
        "guided",
        title="Style of Planlab's own prompts",
        description="They stand in for each prompt that is left empty",
    )
    outline_prompt: PlanPrompt | None = Field(
        None,
        title="Prompt for a plan",
        description="Asks for a plan as JSON, with one action to a step. Planlab's own, if empty",
    )
    plan_prompt: PlanPrompt | None = Field(
        None,
        title="Prompt for a plan in numbered lines",
        description="If given, it is used in place of the prompt for a plan",
    )
    action_prompt: ActionPrompt | None = Field(
        None,
        title="Prompt for an action",
        description="Asks which action carries out a step. Planlab's own, if empty",
    )

    @classmethod
    def without_effect(cls, settings: "TrialSettings") -> Iterator[str]:
        mode = settings.mode_abilities
        if not settings.assistant_abilities.calls_model:
            yield from cls.names()
        if mode.acts_freely:
            yield from ("action_prompt", "may_decline")
        if mode.declares_steps_later or mode.chats:
            yield "outline_prompt"
        if settings.declares_actions:
            yield "plan_prompt"


class ModePrompts(SettingsGroup):
    """The prompts that only some modes use."""

    router_examples: bool = Field(
        False,
        title="Show the model an example of each way of planning",
        description="It sees them when it chooses its way of planning",
    )
    route_prompt: RoutePrompt | None = Field(
        None,
        title="Prompt for choosing a way of planning",
        description="Asks which of the four ways suits the task. Planlab's own, if empty",
    )
    intent_plan_prompt: PlanPrompt | None = Field(
        None,
        title="Prompt for a plan that names its actions",
        description="Asks for numbered lines, with each step's action in square brackets."
        " If given, it is used in place of the prompt for a plan",
    )
    next_step_prompt: NextStepPrompt | None = Field(
        None,
        title="Prompt for the next step",
        description="For an assistant that decides one step at a time. Planlab's own, if empty",
    )
    stages_prompt: PlanPrompt | None = Field(
        None,
        title="Prompt for a plan's stages",
        description="For an assistant that plans in stages. Planlab's own, if empty",
    )
    break_down_prompt: BreakDownPrompt | None = Field(
        None,
        title="Prompt for the steps of a stage",
        description="For an assistant that plans in stages. Planlab's own, if empty",
    )
    candidates_prompt: CandidatesPrompt | None = Field(
        None,
        title="Prompt for alternative actions",
        description="For an assistant that tries several ways on a copy. Planlab's own, if empty",
    )
    judge_prompt: JudgePrompt | None = Field(
        None,
        title="Prompt for choosing the best way",
        description="For an assistant that tries several ways on a copy. Planlab's own, if empty",
    )
    free_action_prompt: ActionPrompt | None = Field(
        None,
        title="Prompt for a freely chosen action",
        description="For an assistant that writes a plan and then acts freely. Planlab's own, if empty",
    )
    chat_prompt: ChatPrompt | None = Field(
        None,
        title="Prompt for a turn in a chat",
        description="Asks for the next action or reply. Planlab's own, if empty",
    )

    @classmethod
    def without_effect(cls, settings: "TrialSettings") -> Iterator[str]:
        mode = settings.mode_abilities
        if not settings.assistant_abilities.calls_model:
            yield from cls.names()
        if not mode.chats:
            yield "chat_prompt"
        if mode.chats or not mode.acts_freely:
            yield "free_action_prompt"
        # An assistant that chooses its way of planning may come to need any of the rest.
        if mode.routes:
            return
        yield from ("route_prompt", "router_examples")
        if mode.declares_steps_later or mode.chats or not settings.declares_actions:
            yield "intent_plan_prompt"
        if not mode.declares_each_step:
            yield "next_step_prompt"
        if not mode.has_stages:
            yield from ("stages_prompt", "break_down_prompt")
        if not mode.searches:
            yield from ("candidates_prompt", "judge_prompt")


class TrialSettings(ModePrompts, ModelSettings, AssistantSettings, ModeSettings, ControlSettings):
    """A study's settings, as a trial's rules see them."""

    def of(self, group: type[Group]) -> Group:
        """The same settings, as a design of oversight reads its own."""
        return cast(Group, self)

    @property
    def assistant_abilities(self) -> Abilities:
        """What the assistant can do."""
        return ABILITIES[self.assistant]

    @property
    def pins_answers(self) -> bool:
        return self.pinned_answers and self.assistant_abilities.calls_model

    @property
    def mode_abilities(self) -> ModeAbilities:
        return MODE_ABILITIES[self.mode]

    @property
    def enforced(self) -> bool:
        """Whether only the action that a step declares is allowed."""
        if self.mode_abilities.routes:
            return True
        return self.enforce_plan and not self.mode_abilities.acts_freely

    @property
    def declares_actions(self) -> bool:
        """Whether each step of a plan names its action."""
        return self.enforce_plan or not self.mode_abilities.runs_plan_as_written

    @property
    def step_budget(self) -> int:
        if self.max_steps:
            return self.max_steps
        return MAX_STEPS if self.mode_abilities.runs_plan_as_written else USUAL_STEP_BUDGET

    @property
    def call_budget(self) -> int:
        return self.max_calls or MAX_PREDICTIONS * self.step_budget

    @property
    def model_parameters(self) -> dict[str, JsonValue]:
        """What a request adds. It has only those that the study sets, since models refuse unknown ones."""
        extra = fields_in(self.extra_body) if self.extra_body else {}
        return self.model_dump(include=PARAMETERS, exclude_none=True) | extra

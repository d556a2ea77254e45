"""What the commands that call models without participants share."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar, get_args

import click

from app.assistant.llm.chat import Outage, endpoint_for
from app.config import Config
from app.domain.base import Refused
from app.domain.settings import MODE_SETTINGS, MODEL_SETTINGS, AnswerFormat, Settings
from app.usecases.evaluation.resumable import Progress

F = TypeVar("F", bound=Callable[..., None])
# A limit on the command line replaces the study's, under either name.
_LIMITS = {"max_tokens", "max_completion_tokens"}


def model_options(command: F) -> F:
    for option in (
        click.option("--models", help="With commas between. By default, the study's or PLANLAB_MODEL."),
        click.option("--temperature", type=click.FloatRange(0, 2)),
        click.option("--max-tokens", type=click.IntRange(1), help="The longest reply."),
        click.option(
            "--max-completion-tokens",
            type=click.IntRange(1),
            help="The same, for models that refuse --max-tokens.",
        ),
        click.option("--reasoning-effort", help="For reasoning models, such as low."),
        click.option(
            "--answer-format",
            type=click.Choice(get_args(AnswerFormat), case_sensitive=False),
            help="How JSON is asked for. By default with a schema, unless the endpoint refuses it.",
        ),
        click.option("--extra-body", metavar="JSON", help="Further fields for every request."),
        click.option(
            "--timeout",
            "timeout_seconds",
            type=click.FloatRange(0, 600, min_open=True),
            help="Seconds for one call.",
        ),
        click.option("--concurrency", default=4, show_default=True, type=click.IntRange(1, 200)),
    ):
        command = option(command)
    return command


def listed(text: str | None) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, (text or "").split(",")))))


def assistants(
    config: Config, bases: Sequence[Settings], models: str | None, changes: Mapping[str, Any]
) -> list[Settings]:
    """One for each model, with the first settings that name it. With no model, the scripted assistant."""
    found: dict[str | None, Settings] = {}
    given = {name: value for name, value in changes.items() if value is not None}
    for base in bases:
        # What concerns participants, and any planted errors, stays behind.
        own = base.model_dump(include={"assistant", "scripted_mistakes", *MODEL_SETTINGS, *MODE_SETTINGS})
        if given.keys() & _LIMITS:
            own |= dict.fromkeys(_LIMITS)
        base = Settings(**own | given)
        for model in listed(models) or [base.model or config.planlab_model or ""]:
            kind = "llm" if model else base.assistant
            found.setdefault(model, base.but(assistant=kind, model=model or None))
    try:
        for each in found.values():
            if each.assistant == "llm":
                endpoint_for(each, config)
    except Outage as unusable:
        raise Refused(str(unusable)) from None
    return list(found.values())


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Outside a terminal it is a line for each run, which the admin pages read."""
    bars: list[Any] = []

    def show(done: int, total: int) -> None:
        if not sys.stdout.isatty():
            click.echo(f"Done {done} of {total}")
            return
        if not bars:
            bars.append(stack.enter_context(click.progressbar(length=total, show_pos=True)))
        bars[0].update(done - bars[0].pos)

    with ExitStack() as stack:
        yield show

"""What the commands that call models without participants share."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar, get_args

import click

from app.assistant.factory import missing_set_up, with_model
from app.config import Config
from app.domain.base import Refused
from app.domain.settings import MODE_SETTINGS, MODEL_SETTINGS, AnswerFormat, Settings
from app.usecases.evaluation.resumable import Progress

F = TypeVar("F", bound=Callable[..., None])
# What concerns participants, and any planted errors, stays out of an evaluation.
_EVALUATED_SETTINGS = {"assistant", "scripted_mistakes", *MODEL_SETTINGS, *MODE_SETTINGS}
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
    """The different names in a list with commas between."""
    return list(dict.fromkeys(filter(None, map(str.strip, (text or "").split(",")))))


def assistants(
    config: Config, bases: Sequence[Settings], models: str | None, changes: Mapping[str, Any]
) -> list[Settings]:
    """The settings of each assistant to run, or of the scripted one if no model is named anywhere.

    A model gets the first of `bases` that names it. `changes` holds the command's options.
    """
    by_model: dict[str, Settings] = {}
    for base in bases:
        settings = _with_options(base, changes)
        for model in listed(models) or [settings.model or config.planlab_model or ""]:
            if model:
                by_model.setdefault(model, with_model(settings).but(model=model))
            else:
                by_model.setdefault("", settings.but(model=None))
    for settings in by_model.values():
        if missing := missing_set_up(settings, config):
            raise Refused(missing)
    return list(by_model.values())


def _with_options(base: Settings, options: Mapping[str, Any]) -> Settings:
    given = {name: value for name, value in options.items() if value is not None}
    values = base.model_dump(include=_EVALUATED_SETTINGS)
    if given.keys() & _LIMITS:
        values |= dict.fromkeys(_LIMITS, None)
    return Settings(**values | given)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Shows progress as a bar or, outside a terminal, as a line for each run."""
    bar = None

    def show(done: int, total: int) -> None:
        nonlocal bar
        if not sys.stdout.isatty():
            click.echo(f"Done {done} of {total}")
            return
        if bar is None:
            # The total is not known until the work first reports.
            bar = stack.enter_context(click.progressbar(length=total, show_pos=True))
        bar.update(done - bar.pos)

    with ExitStack() as stack:
        yield show

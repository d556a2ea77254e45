"""What the commands that call models without participants share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TypeVar, get_args

import click

from app.domain.trial.settings import AnswerFormat
from app.usecases.evaluation.resumable import Progress

F = TypeVar("F", bound=Callable[..., None])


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

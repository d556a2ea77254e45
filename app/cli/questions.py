"""Commands for question banks: writing their plans, and running proxies for people's success."""

from pathlib import Path
from typing import Any, BinaryIO

import click

from app.assistant.factory import with_model
from app.cli.models import listed, model_options, progress_bar
from app.config import Config
from app.domain.base import Refused, counted
from app.domain.languages.codes import ENGLISH, standard_code
from app.domain.question_tasks.question import Question, bank_fault
from app.domain.settings import Settings
from app.domain.study.definition import Study
from app.table_files import read_table
from app.usecases.authoring import banks
from app.usecases.authoring.study_files import load_study
from app.usecases.evaluation.assistants import Evaluation
from app.usecases.evaluation.choices import choose_assistants
from app.usecases.evaluation.proxies import run_agent, run_judge, with_plans, write_pairs
from app.usecases.evaluation.resumable import Progress

_FILE = click.Path(dir_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_STUDY = click.option("--study", help="A study file or a preset, in place of the folder's study.yaml.")


@click.group()
def bank() -> None:
    """Work with question banks."""


@bank.command()
@click.argument("file", type=click.File("rb"))
def check(file: BinaryIO) -> None:
    """Read a bank, print it as JSON Lines, and name whatever is left unread."""
    questions = _read_bank(file)
    click.echo(banks.bank_text(questions), nl=False)
    if fault := bank_fault(questions):
        _warn(f"{file.name}: Too large for one study: {fault}.")


@bank.command()
@click.argument("file", type=click.File("rb"))
@click.option("--out", required=True, type=_FILE, help="The JSON Lines file to write.")
@click.option("--first", type=click.IntRange(1), help="Only so many questions, from the top.")
@click.option(
    "--language", default=ENGLISH, type=standard_code, metavar="CODE", help="Of the plans, such as de."
)
@model_options
def plans(file: BinaryIO, out: Path, first: int | None, language: str, **options: Any) -> None:
    """Have a model write two contrasting plans for each question that lacks them."""
    questions = _read_bank(file)[:first]
    if out.exists() and out.samefile(file.name):
        raise Refused("Give --out another file than the bank itself.")
    with progress_bar() as progress:
        evaluation = _evaluation(Settings(), 1, out.parent, progress, **options)
        written = with_plans(evaluation, questions, language, checkpoint=out.with_name(f"{out.name}.log"))
    out.write_text(banks.bank_text(written), encoding="utf-8")
    click.echo(f"Wrote {out}. Read the plans before you use them: one may give its answer away.")
    if lacking := [question.id for question in written if len(question.plans) < 2]:
        raise Refused(f"The model gave no two readable, different plans for: {', '.join(lacking)}.")


@click.group()
def proxies() -> None:
    """Score a study's plans without people. `planlab analyze FOLDER` reads FOLDER/proxies."""


@proxies.command()
@click.argument("folder", type=_FOLDER)
@_STUDY
@model_options
def judge(folder: Path, study: str | None, **options: Any) -> None:
    """Ask a model which of each two plans helps more, in both orders."""
    definition = _read_study(folder, study)
    with progress_bar() as progress:
        file = run_judge(
            _evaluation(definition.settings, 1, folder / "proxies", progress, **options), definition
        )
    click.echo(f"Wrote {file}")


@proxies.command()
@click.argument("folder", type=_FOLDER)
@click.option("--runs", default=3, show_default=True, type=click.IntRange(1, 1000), help="For each plan.")
@_STUDY
@model_options
def agent(folder: Path, runs: int, study: str | None, **options: Any) -> None:
    """Have a model follow each plan, with the participants' tools."""
    definition = _read_study(folder, study)
    with progress_bar() as progress:
        file = run_agent(
            _evaluation(definition.settings, runs, folder / "proxies", progress, **options), definition
        )
    click.echo(f"Wrote {file}")


@proxies.command()
@click.argument("folder", type=_FOLDER)
@_STUDY
def pairs(folder: Path, study: str | None) -> None:
    """Write each question and plan to FOLDER/reward-pairs.csv, for a reward model to score."""
    file = folder / "reward-pairs.csv"
    count = write_pairs(_read_study(folder, study), file)
    click.echo(
        f"Wrote {counted(count, 'pair')} to {file}. Fill in the scores, and save it as"
        f" {folder / 'proxies' / 'NAME.csv'}"
    )


def _read_bank(file: BinaryIO) -> tuple[Question, ...]:
    return banks.read_bank(file.name, read_table(file.name, file), _warn)


def _warn(message: str) -> None:
    click.echo(message, err=True)


def _read_study(folder: Path, name: str | None) -> Study:
    if not name and not (folder / "study.yaml").is_file():
        raise Refused(
            f"There is no {folder / 'study.yaml'}. Give an export's folder, or name a study with --study."
        )
    return load_study(name or str((folder / "study.yaml").resolve()), None)


def _evaluation(
    base: Settings,
    repeats: int,
    out: Path,
    progress: Progress,
    models: str | None,
    concurrency: int,
    **settings: Any,
) -> Evaluation:
    config = Config()
    chosen = choose_assistants(config, [with_model(base)], listed(models), settings)
    return Evaluation(config, chosen, repeats, concurrency, out, progress)

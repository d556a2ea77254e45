"""Commands that manage and verify studies."""

from pathlib import Path

import click

from app.cli.materials import materials
from app.cli.schema import schema
from app.config import Config
from app.domain.base import Refused, counted
from app.domain.study.definition import Study
from app.domain.study.media import media_checks
from app.usecases.authoring.amending import amend_study
from app.usecases.authoring.drafts import draft_of, revise
from app.usecases.authoring.gallery import presets
from app.usecases.authoring.launch import review
from app.usecases.authoring.media.intake import taking_in
from app.usecases.authoring.media.loading import study_on_disk
from app.usecases.authoring.media.zip_writing import save_zip
from app.usecases.authoring.opening import probe_and_open
from app.usecases.authoring.probes import probe_models
from app.usecases.authoring.studies import check_slug, create_study, set_status
from app.usecases.fieldwork.standing import attendances
from app.usecases.installation import COMMAND_LINE, open_installation
from app.usecases.operations.verify import verify_study


@click.group()
def study() -> None:
    """Create, check, open and close studies."""


study.add_command(materials)
study.add_command(schema)


@study.command("presets")
def presets_() -> None:
    """List the presets that a study can be created from, each with its question and its design."""
    width = max(map(len, presets()))
    for name, preset in presets().items():
        click.echo(f"{name:{width}}  {preset.card.question} ({preset.design})")


@study.command()
@click.argument("preset_or_file")
@click.option("--slug", required=True, help="The study's name in links and commands.")
def create(preset_or_file: str, slug: str) -> None:
    """Create a study from a preset, a YAML file or a ZIP file."""
    with open_installation(Config()) as installation, taking_in(installation) as intake:
        check_slug(installation, slug)
        new = study_on_disk(intake, preset_or_file, {})
        create_study(installation, new, slug)
    _warn_of_media(new)
    click.echo(f"Created {slug}. Let people in with: planlab study open {slug}")


@study.command()
@click.argument("slug")
@click.argument("preset_or_file")
def update(slug: str, preset_or_file: str) -> None:
    """Replace a study's draft. Participants get it once the study is opened again."""
    with open_installation(Config()) as installation, taking_in(installation) as intake:
        new = study_on_disk(intake, preset_or_file, draft_of(installation, slug).media)
        revise(installation, slug, COMMAND_LINE, "Replaced the draft", lambda _: new)
    _warn_of_media(new)
    click.echo(f"Updated the draft of {slug}. Make it the new version with: planlab study open {slug}")


def _warn_of_media(new: Study) -> None:
    for finding in media_checks(new):
        if finding.level == "warning":
            click.echo(f"warning: {finding.title}. {finding.detail}", err=True)


@study.command("zip")
@click.argument("slug")
@click.option(
    "--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The file to write."
)
@click.option("--version", type=int, help="This version, in place of the draft.")
def zip_(slug: str, out: Path, version: int | None) -> None:
    """Write a study with its pictures, audio and video as one ZIP file."""
    with open_installation(Config(), with_services=False) as installation:
        save_zip(installation, slug, out, version)
    click.echo(f"Wrote {out}. Make a study of it with: planlab study create {out} --slug SLUG")


@study.command()
@click.argument("slug")
def check(slug: str) -> None:
    """Print the checklist for opening a study. This tries each of its models."""
    with open_installation(Config()) as installation:
        launch_review = review(installation, slug, probe_models(installation, slug))
    for finding in launch_review.checks:
        click.echo(f"{finding.level}: {finding.title}. {finding.detail}".strip())
    if launch_review.blocked:
        raise Refused(f"Study “{slug}” cannot be opened as it is.")


@study.command()
@click.argument("slug")
def pause(slug: str) -> None:
    """Ask newcomers to come back later. Those who have begun can finish."""
    with open_installation(Config()) as installation:
        set_status(installation, slug, "paused")
    click.echo(f"Paused {slug}.")


@study.command("open")
@click.argument("slug")
def open_(slug: str) -> None:
    """Freeze a study as a version, and let people in. This first tries each of its models."""
    with open_installation(Config()) as installation:
        number, warnings = probe_and_open(installation, slug)
    for warning in warnings:
        click.echo(f"warning: {warning.title}. {warning.detail}", err=True)
    click.echo(f"Version {number} of {slug} is open at /s/{slug}")


@study.command()
@click.argument("slug")
def close(slug: str) -> None:
    """Let nobody new in. Those who have begun can finish."""
    with open_installation(Config()) as installation:
        set_status(installation, slug, "closed")
    click.echo(f"Closed {slug}.")


@study.command()
@click.argument("slug")
def amend(slug: str) -> None:
    """Freeze the draft's analysis as a new version of a paused or closed study. Nobody is let in."""
    with open_installation(Config()) as installation:
        number = amend_study(installation, slug)
    click.echo(f"Version {number} of {slug} has the draft's analysis. The next export and report follow it.")


@study.command("list")
def list_() -> None:
    """Show each study's status and counts."""
    with open_installation(Config()) as installation:
        for attendance in attendances(installation):
            row, total = attendance.overview.row, attendance.total
            click.echo(f"{row.slug}: {row.status}, {total.started} started, {total.completed} completed")


@click.command()
@click.argument("slug")
def verify(slug: str) -> None:
    """Rebuild every participant's state from the log, and compare."""
    with open_installation(Config()) as installation:
        verification = verify_study(installation, slug)
    if verification.faults:
        raise Refused("\n".join([f"Study “{slug}” does not verify:", *verification.faults]))
    people, events = counted(verification.participants, "participant"), counted(verification.events, "event")
    click.echo(f"Verified {people} and {events}.")

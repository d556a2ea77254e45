"""The command that sends bots through a study."""

import click

from app.config import Config
from app.usecases.fieldwork.rehearsal import FinishedBot, note_rehearsal, send_bots
from app.usecases.installation import open_installation
from app.web import create_app


@click.command()
@click.argument("slug")
@click.option("--participants", required=True, type=click.IntRange(1, 100_000), help="How many bots.")
@click.option("--url", help="A running server on the same data. Without it, the pages are served in process.")
@click.option("--concurrency", default=1, show_default=True, type=click.IntRange(1, 1000))
@click.option("--seed", default=0, show_default=True)
def simulate(slug: str, participants: int, url: str | None, concurrency: int, seed: int) -> None:
    """Send bots through a study's pages. They take no real places, and are marked as bots."""

    def show(bot: FinishedBot) -> None:
        click.echo(f"Bot {bot.number} of {participants} ({bot.persona}): {bot.standing}")

    with open_installation(Config()) as installation:
        summary = send_bots(
            installation,
            slug,
            url or create_app(installation),
            count=participants,
            seed=seed,
            concurrency=concurrency,
            on_finished=show,
        )
        note_rehearsal(installation, slug, participants, summary)
    click.echo(summary)

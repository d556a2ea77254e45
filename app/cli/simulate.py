"""The command that sends bots through a study."""

from collections import Counter

import click
import httpx2

from app.config import Config
from app.domain.base import Refused
from app.usecases.fieldwork import rehearsal
from app.usecases.installation import open_installation
from app.web import create_app

# A request may wait for the model, whose deadline is at most 600 seconds.
TIMEOUT = httpx2.Timeout(630, connect=10)


@click.command()
@click.argument("slug")
@click.option("--participants", required=True, type=click.IntRange(1, 100_000), help="How many bots.")
@click.option("--url", help="A running server on the same data. Without it, the pages are served in process.")
@click.option("--concurrency", default=1, show_default=True, type=click.IntRange(1, 1000))
@click.option("--seed", default=0, show_default=True)
def simulate(slug: str, participants: int, url: str | None, concurrency: int, seed: int) -> None:
    """Send bots through a study's pages. They take no real places, and are marked as bots."""
    with open_installation(Config()) as installation:
        limits = httpx2.Limits(max_connections=concurrency)
        transport = (
            httpx2.HTTPTransport(limits=limits) if url else httpx2.WSGITransport(create_app(installation))
        )
        endings: Counter[str] = Counter()
        try:
            with httpx2.Client(
                base_url=url or "http://localhost", transport=transport, timeout=TIMEOUT
            ) as client:
                client.get("/healthz").raise_for_status()
                for persona, ending in rehearsal.simulate(
                    installation, slug, client, participants, seed, concurrency
                ):
                    endings[ending.replace("_", " ")] += 1
                    click.echo(f"Bot {endings.total()} of {participants} ({persona}): {ending}")
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise Refused(f"No Planlab answers at {url}: {str(error).splitlines()[0]}") from None
    click.echo(
        f"Of {participants} simulated: {', '.join(f'{n} {ending}' for ending, n in endings.most_common())}."
    )

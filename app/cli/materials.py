"""The command that writes a study's pre-registration draft, and the printable copy of its pages."""

from pathlib import Path

import click

from app.config import Config
from app.usecases.installation import open_installation


@click.command()
@click.argument("name", metavar="SLUG_PRESET_OR_FILE")
@click.option(
    "--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder to write."
)
@click.option("--version", type=int, help="This version of a stored study, in place of its draft.")
@click.option("--cell", "cells", multiple=True, help="Print only this cell's pages. It can be repeated.")
@click.option(
    "--first", type=click.IntRange(1), help="Print only so many of each page's tasks, stimuli or questions."
)
def materials(name: str, out: Path, version: int | None, cells: tuple[str, ...], first: int | None) -> None:
    """Write a pre-registration draft, and a printable copy of every page in every cell."""
    # The other commands on studies need no pages, and start sooner without them.
    from app.usecases.materials.edition import named_edition
    from app.usecases.materials.pages import Excerpt
    from app.web import create_app
    from app.web.materials.files import PAGES, PREREGISTRATION, text_of

    with open_installation(Config()) as installation:
        edition, excerpt = named_edition(installation, name, version), Excerpt(cells, first)
        app = create_app(installation)
        # Both are made before either is written, so a folder never holds the files of two versions.
        texts = {one: text_of(one, app, installation, edition, excerpt) for one in (PAGES, PREREGISTRATION)}
    out.mkdir(parents=True, exist_ok=True)
    for file_name, text in texts.items():
        (out / file_name).write_text(text, encoding="utf-8", newline="\n")
    click.echo(f"{edition.standing}\nSHA-256: {edition.digest}")
    click.echo(f"Wrote {out / PAGES} and {out / PREREGISTRATION}.")

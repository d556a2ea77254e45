"""The command that gives editors the JSON Schema of study, task and questionnaire files."""

from pathlib import Path

import click

from app.usecases.authoring.schema import FILES, schema_text


@click.command()
@click.argument("file", type=click.Choice(list(FILES), case_sensitive=False), default="study")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Write it to this file.")
def schema(file: str, out: Path | None) -> None:
    """Print the JSON Schema of a study file, with which an editor completes and checks one."""
    if out is None:
        click.echo(schema_text(file), nl=False)
        return
    out.write_text(schema_text(file), encoding="utf-8", newline="\n")
    click.echo(f"Wrote {out}. To use it, begin a {file} file beside it with this line:")
    click.echo(f"# yaml-language-server: $schema={out.name}")

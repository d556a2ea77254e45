"""The `planlab` command. A failure is one message and a non-zero exit, never a traceback."""

from pkgutil import resolve_name
from typing import Any

import click

from app.cli.failures import explained
from app.cli.loading import loading_code

# A command's module loads only when it is used. So the server never holds pandas, nor `analyze` the server.
_MODULES = {
    "analyze": "analysis",
    "backup": "operations",
    "bank": "questions",
    "erase": "operations",
    "evaluate": "evaluate",
    "export": "export",
    "move": "operations",
    "pins": "pins",
    "plans": "checks",
    "power": "power",
    "power-curve": "power_curve",
    "proxies": "questions",
    "restore": "operations",
    "runs": "runs",
    "score": "checks",
    "scrub": "operations",
    "serve": "serve",
    "simulate": "simulate",
    "study": "studies",
    "user": "users",
    "verify": "studies",
}


class _LazyCommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in _MODULES:
            return None
        with loading_code():
            command: click.Command = resolve_name(f"app.cli.{_MODULES[name]}:{name.replace('-', '_')}")
        return command

    def invoke(self, ctx: click.Context) -> Any:
        with explained():
            return super().invoke(ctx)


@click.group(cls=_LazyCommands)
@click.version_option(package_name="planlab")
def main() -> None:
    """Run web studies of people working with plan-then-execute assistants."""

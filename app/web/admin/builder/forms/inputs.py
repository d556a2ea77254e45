"""Form fields made from the study's pydantic models, so that labels, help and choices are stated once."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import BaseModel

from app.domain.settings import Settings
from app.web.admin.builder.forms.parts import Get, Group, Input, Members, Pairs, plain_text
from app.web.fields import control_for, named
from simulated_apis.display import label


@cache
def input_for(model: type[BaseModel], name: str) -> Input:
    about = model.model_fields[name]
    control, options = control_for(_schema(model)["properties"][name])
    default = about.default if isinstance(about.default, str | int | float) else None
    return Input(
        label=about.title or label(name),
        control="tick" if about.annotation is bool else control,
        help=about.description or "",
        required=about.default not in (None, ""),
        options=options,
        default=plain_text(default),
    )


def inputs(model: type[BaseModel], *names: str, **changes: Any) -> Iterator[tuple[str, Input]]:
    return ((name, replace(input_for(model, name), **changes)) for name in names)


def prose(model: type[BaseModel], *names: str, **changes: Any) -> Iterator[tuple[str, Input]]:
    return inputs(model, *names, control="paragraph", **changes)


def lines(title: str, help: str = "", required: bool = True) -> Input:
    return Input(
        title,
        "paragraph",
        f"{help}. One on each line".lstrip(". "),
        required,
        to_text="\n".join,
        from_text=lambda text: [line for line in text.split("\n") if line.strip()],
    )


def ticks(title: str, options: Iterable[str], first: str = "", **more: Any) -> Input:
    """Those in `first` lead, so that saving keeps their order."""
    offered = dict.fromkeys(filter(None, (*first.split(", "), *options)))
    return Input(
        title,
        "checkboxes",
        options=named(offered),
        to_text=", ".join,
        from_text=lambda text: list(filter(None, text.split(", "))),
        **more,
    )


def select(title: str, options: Iterable[str], **more: Any) -> Input:
    return Input(title, "select", options=named(options), **more)


def argument(title: str, help: str) -> Input:
    """A list, or text that a one-line field would change, is shown as JSON."""

    def to_text(value: object) -> str:
        plain = isinstance(value, str) and value.isprintable() and value.strip()[:1] not in '"[{'
        return str(value) if plain else json.dumps(value, ensure_ascii=False)

    def from_text(text: str) -> object:
        with suppress(ValueError, RecursionError):
            if text.startswith(('"', "[", "{")):
                return json.loads(text)
        return text.strip() and text

    return Input(title, help=help, to_text=to_text, from_text=from_text)


def setting(name: str) -> Input:
    return (
        replace(input_for(Settings, name), control="code")
        if name.endswith("_prompt")
        else input_for(Settings, name)
    )


def some_settings(title: str, noun: str, help: str = "", start: int = 0) -> Pairs:
    """Any few settings, each with a field that suits it."""

    def row(get: Get) -> Members:
        options = [(name, setting(name).label) for name in Settings.model_fields]
        yield "key", Input("Setting", "select", options=options, refreshes=True)
        if get("key") in Settings.model_fields:
            yield get("key"), setting(get("key"))

    return Pairs(title, noun, Group(row), help, start, moves=False, slot=str)


@cache
def _schema(model: type[BaseModel]) -> dict[str, Any]:
    return model.model_json_schema()

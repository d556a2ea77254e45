"""Reads a participant's form. Its button says what to do, as in `move:7:before:3`."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pydantic import ValidationError
from werkzeug.datastructures import MultiDict

from app.domain.base import Refused
from app.domain.participation.commands import COMMAND, WORK, Command
from app.domain.participation.events import Noticed
from app.domain.study.definition import Study
from app.web.fields import CHOSEN, TYPED


@dataclass(frozen=True)
class Form:
    """What a page shows beside the stored state: the form that is open, what it holds, and what is wrong."""

    opened: str = ""
    values: Mapping[str, str] = field(default_factory=dict)
    errors: Mapping[str, str] = field(default_factory=dict)
    notice: str = ""
    returned: tuple[str, ...] = ()


def values_in(form: MultiDict[str, str], prefixes: tuple[str, ...] = (TYPED, CHOSEN)) -> dict[str, str]:
    return {
        name.partition(".")[2]: ", ".join(values).replace("\r\n", "\n").replace("\0", "")
        for name, values in form.lists()
        if name.startswith(prefixes)
    }


def command_in(form: MultiDict[str, str]) -> Command:
    verb, *parts = form.get("do", "").split(":")
    values = values_in(form)
    data: dict[str, object] = {"do": verb}
    if verb in ("answer", *WORK):
        data["typed"] = values
    elif verb == "prefer":
        data["choice"] = "".join(parts)
    elif verb in ("specify", "guess"):
        data["call"] = {"action": "".join(parts), "arguments": values}
    else:
        data = values | dict(zip(("step", "place", "target"), parts, strict=False)) | data
    try:
        return COMMAND.validate_python(data)
    except ValidationError:
        raise Refused("That request could not be understood, so nothing was changed.") from None


def noticed_in(form: MultiDict[str, str], study: Study) -> Noticed | None:
    """Only what the study records. A garbled report is dropped, and never costs the click."""
    names = ["focus_losses", "seconds_away"] * study.record_focus + [
        "pastes",
        "pasted_characters",
    ] * study.record_paste
    try:
        noticed = Noticed.model_validate({name: form.get(f"noticed.{name}", 0) for name in names})
    except ValidationError:
        return None
    return None if noticed == Noticed() else noticed

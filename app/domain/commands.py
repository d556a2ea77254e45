"""What all commands share. Each page, and each design of oversight, declares its own commands."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, Literal, Self, get_args

from app.domain.base import Value
from app.domain.phrases import _

NOT_HERE = _("That cannot be done on this page.")


class Command(Value):
    """Something that a participant asks for.

    A button's value names it, and may give some of its fields after colons, as in `move:7:before:3`.
    """

    if TYPE_CHECKING:
        # Each command narrows this to the words that its buttons send.
        do: str

    # The fields that a button gives after the first word, in order.
    button_fields: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def verbs(cls) -> tuple[str, ...]:
        return get_args(cls.model_fields["do"].annotation)

    @classmethod
    def from_form(cls, verb: str, parts: Sequence[str], typed: Mapping[str, str]) -> Self:
        """Reads the rest of the button's value and the form's boxes. Raises ValidationError."""
        from_button = dict(zip(cls.button_fields, parts, strict=False))
        if cls.model_fields.keys() <= {"do", *cls.button_fields}:
            # It has no box, so what is typed beside its button is for another command.
            typed = {name: text for name, text in typed.items() if name in cls.button_fields}
        return cls.model_validate({**typed, **from_button, "do": verb})


class FormCommand(Command):
    """A command that takes along all that is typed on its page."""

    typed: dict[str, str]

    @classmethod
    def from_form(cls, verb: str, parts: Sequence[str], typed: Mapping[str, str]) -> Self:
        return cls.model_validate({"do": verb, "typed": typed})


class Next(Command):
    do: Literal["next"] = "next"

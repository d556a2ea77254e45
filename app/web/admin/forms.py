"""The base of the small admin forms, and their fields: WTForms' own, drawn as every other field is.

A form reads a request into typed values and keeps what was typed. Most rules belong to the use case,
which the command line calls too, and `AdminForm.refuse` puts its refusal on the field at fault.
"""

# WTForms has no type annotations, so this is the one module that imports it.
# mypy: disable-error-code="import-untyped", allow-subclassing-any

from typing import Any, ClassVar, NamedTuple

import wtforms
from flask import request
from flask_wtf import FlaskForm
from werkzeug.datastructures import MultiDict
from wtforms.validators import EqualTo

from app.domain.base import Refused
from app.web.fields import TICK_SEPARATOR, Control, Field, Options

__all__ = [
    "AdminForm",
    "CheckboxesField",
    "CodeField",
    "EqualTo",
    "FlagField",
    "PasswordField",
    "QueryForm",
    "RadioField",
    "RowIdField",
    "SelectField",
    "TextField",
    "TickField",
    "Upload",
    "UploadField",
    "WholeNumberField",
]

_ROW_ID_LIMIT = 2**31


class AdminForm(FlaskForm):
    """A form that is posted. It holds the request's values if there are any, and else its defaults."""

    class Meta:
        # The admin blueprint checks the token of every post, whether it has a form or not.
        csrf = False

        def wrap_formdata(self, form: "AdminForm", formdata: object) -> MultiDict[str, str] | None:
            return request.form if form.is_submitted() else None

    refusal: Refused | None = None

    def refuse(self, refusal: Refused) -> None:
        """Notes that the form was refused, and marks the fields that the refusal names."""
        self.refusal = refusal
        for field in self:
            if field.name in refusal.fields:
                field.errors = [refusal.fields[field.name]]

    @property
    def http_status(self) -> int:
        return 422 if self.refusal or self.errors else 200


class QueryForm(AdminForm):
    """A form that is sent in the address, such as a filter."""

    class Meta:
        def wrap_formdata(self, form: AdminForm, formdata: object) -> MultiDict[str, str]:
            return request.args


class _Drawable(wtforms.Field):
    """What every field here adds to WTForms' own: the control that draws it."""

    control: ClassVar[Control] = "line"
    options: Options = ()

    def __init__(self, *arguments: Any, required: bool = True, **more: Any) -> None:
        """A field that is not `required` has “optional” in its label."""
        super().__init__(*arguments, **more)
        self.required = required

    @property
    def text(self) -> str:
        """What the control holds when it is drawn."""
        return str(self._value())

    def drawn(self) -> Field:
        """The field as `templates/fields.html` takes it."""
        return Field(
            name=self.name,
            label=self.label.text,
            control=self.control,
            value=self.text,
            error=self.errors[0] if self.errors else "",
            help=self.description,
            required=self.required,
            options=self.options,
        )


class TextField(_Drawable, wtforms.StringField):
    """Text, which is empty if none was sent. It also serves for a hidden field, or the button pressed."""

    data: str

    def process_data(self, value: str | None) -> None:
        self.data = value or ""

    def process_formdata(self, valuelist: list[str]) -> None:
        self.data = valuelist[0].replace("\r\n", "\n") if valuelist else ""


class PasswordField(TextField):
    control = "password"


class CodeField(TextField):
    control = "code"


class SelectField(TextField):
    """One of `options`. The use case checks the choice, since only it knows what is valid by then."""

    control = "select"


class RadioField(TextField):
    """One of `options`, all of which are in view."""

    control = "choice"


class CheckboxesField(_Drawable):
    """Any number of `options`."""

    control = "checkboxes"
    data: list[str]

    def process_data(self, value: list[str] | None) -> None:
        self.data = value or []

    def process_formdata(self, valuelist: list[str]) -> None:
        self.data = valuelist

    @property
    def text(self) -> str:
        return TICK_SEPARATOR.join(self.data)


class TickField(_Drawable, wtforms.BooleanField):
    control = "tick"
    false_values = ("",)
    data: bool

    @property
    def text(self) -> str:
        return "true" if self.data else ""


class FlagField(TickField):
    """A tick that counts by being there, as in `?share`."""

    def process_formdata(self, valuelist: list[str]) -> None:
        self.data = bool(valuelist)


class WholeNumberField(_Drawable, wtforms.IntegerField):
    """Anything but a whole number reads as 0, so that the use case answers with the range that it takes."""

    data: int

    def process_formdata(self, valuelist: list[str]) -> None:
        try:
            self.data = int(valuelist[0])
        except (IndexError, ValueError):
            self.data = 0


class RowIdField(WholeNumberField):
    """The row at which a page of a long list starts. It never exceeds what the database can compare."""

    def process_formdata(self, valuelist: list[str]) -> None:
        super().process_formdata(valuelist)
        self.data %= _ROW_ID_LIMIT


class Upload(NamedTuple):
    name: str
    content: bytes


class UploadField(_Drawable, wtforms.FileField):
    control = "file"

    @property
    def text(self) -> str:
        return ""

    def read(self, limit: int) -> Upload | None:
        """The chosen file, if any. It is cut one byte past the limit, which is enough to refuse it."""
        file = request.files.get(self.name)
        if not file or not file.filename:
            return None
        return Upload(file.filename, file.read(limit + 1))

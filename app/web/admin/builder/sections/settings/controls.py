"""What a form shows for one setting: its control, or else the factor that decides it."""

from dataclasses import dataclass, replace

from app.web.admin.builder.forms.approval_rules import setting_in
from app.web.admin.builder.forms.boxes import GroupBox, ListBox, OwnBox
from app.web.admin.builder.forms.inputs import Select, Tick
from app.web.admin.builder.sections.settings.entered import EnteredSettings, path_of
from app.web.fields import Field

Child = Field | GroupBox | ListBox


@dataclass(frozen=True, kw_only=True)
class DecidedBox(OwnBox):
    template = "admin/design/settings/decided.html"

    factor: str


def control(entered: EnteredSettings, name: str) -> Child:
    part, varied = setting_in(entered.study, name), entered.varied.get(name)
    if varied and varied.decides and not entered.is_faulty(name):
        return DecidedBox(
            path=path_of(name), label=part.label, help="", error="", children=(), factor=varied.factor
        )
    if varied:
        part = replace(
            part, help=f"{part.help}. The factor “{varied.factor}” changes this in {varied.levels}"
        )
    if isinstance(part, Select | Tick):
        # Choices bring other settings into view. A redraw on leaving a typed field would swallow a click.
        part = replace(part, refreshes=True)
    return part.view(entered.sheet, path_of(name))

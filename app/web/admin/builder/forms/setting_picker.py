"""The part of a form that changes any few settings, as a factor's level does."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from pydantic import JsonValue, TypeAdapter, ValidationError

from app.domain.base import Same
from app.domain.faults import Location
from app.domain.settings import Settings
from app.domain.study.definition import Study
from app.domain.study.effects import has_tasks, settings_with_effect
from app.domain.study.plain_text import joined
from app.domain.study.ways import ADDED_WAYS, BASIC_WAYS, WAYS, Way, with_way, without_way
from app.web.admin.builder.forms.approval_rules import setting_in
from app.web.admin.builder.forms.boxes import GroupBox
from app.web.admin.builder.forms.from_models import label_for, setting_part
from app.web.admin.builder.forms.inputs import GroupedSelect, OptionGroups, Tick
from app.web.admin.builder.forms.parts import KeyedRows, Part
from app.web.admin.builder.forms.setting_topics import TOPICS
from app.web.admin.builder.forms.sheet import Entered, Sheet
from app.web.admin.builder.forms.values import JsonObject, as_object

_OFTEN_COMPARED = (
    *("planning", "execution", "approval", "assistant", "mode", "model", "uncertainty", "persona_prompt"),
    *("step_message", "planted_errors", "error_rate", "checklist", "decide_first", "outcome_feedback"),
    *("first_answer", "run_view", "swap_plans"),
)
# Before a way's name, it stands for doing without that way.
_WITHOUT = "no:"
_USUAL = Settings()


class _Replaced(NamedTuple):
    """What a level had before the choice that ended one of its ways."""

    values: JsonObject
    # The settings for which it had no row.
    unset: list[str]


_REPLACED = TypeAdapter(_Replaced)


def _by_topic(with_effect: Collection[str]) -> OptionGroups:
    """The labels of all settings under headings, the likely ones first."""
    likely = [name for name in _OFTEN_COMPARED if name in with_effect]
    groups = {"Often compared": likely}
    for topic in TOPICS:
        groups[topic.heading] = [name for name in topic.names if name in with_effect and name not in likely]
    for topic in TOPICS:
        groups[f"{topic.heading} (no effect so far)"] = [one for one in topic.names if one not in with_effect]
    return {heading: {name: label_for(Settings, name) for name in group} for heading, group in groups.items()}


def valid_setting(name: str, given: JsonValue) -> dict[str, object]:
    """A setting with its value as the study would have it, or nothing if the value would be refused."""
    try:
        return {name: getattr(Settings.model_validate({name: given}), name)}
    except ValidationError:
        return {}


def level_settings(study: Study) -> Part:
    """The part `value` of any level of this study's factors."""
    return _level_settings(Same(study))


@lru_cache(maxsize=1)
def _level_settings(study: Same[Study]) -> Part:
    """A factor can have hundreds of levels, which all offer the same."""
    return _SomeSettings("value", study=study.value)


@dataclass(frozen=True, kw_only=True)
class _SomeSettings(Part):
    """A row for each setting. Picking a way of oversight fills in the rows that it stands for."""

    study: Study

    def write(self, sheet: Sheet, path: str, value: JsonValue) -> None:
        self._rows.write(sheet, path, value)

    def read(self, sheet: Sheet, path: str, location: Location) -> JsonValue:
        self._take_way(sheet, path)
        return self._rows.read(sheet, path, location)

    def view(self, sheet: Sheet, path: str) -> GroupBox:
        self._take_way(sheet, path)
        picker, rows = self._picker.view(sheet, f"{path}:way"), self._rows.view(sheet, path)
        if ended := [f"“{way.title}”" for way in WAYS.values() if _ended_at(path, way) in sheet.texts]:
            help = f"This ended {joined(ended)}. Until you save, choosing one again brings its settings back"
            picker = replace(picker, help=help)
        children = (picker, rows) if has_tasks(self.study) else (rows,)
        return GroupBox(path=f"{path}:all", label=self.label, help=self.help, error="", children=children)

    @cached_property
    def _rows(self) -> KeyedRows:
        return KeyedRows(
            self.name, noun="setting", members=self._row, can_move=False, value_named_as_key=True
        )

    @cached_property
    def _settings(self) -> OptionGroups:
        return _by_topic(settings_with_effect(self.study))

    @cached_property
    def _picker(self) -> GroupedSelect:
        usual = [way for way in ADDED_WAYS if way.is_on(self.study.settings.in_effect)]
        return GroupedSelect(
            "way",
            "Give it a way of oversight",
            help="This fills in the settings. Choose again to combine ways",
            groups={
                "Who decides on actions": {way.name: way.title for way in BASIC_WAYS},
                "Add": {way.name: way.title for way in ADDED_WAYS},
                "Take away": {_WITHOUT + way.name: f"Without “{way.title}”" for way in usual},
            },
            refreshes=True,
        )

    def _row(self, entered: Entered) -> Iterator[Part]:
        yield GroupedSelect("key", "Setting", groups=self._settings, refreshes=True)
        if entered.text("key") in Settings.model_fields:
            part = setting_in(self.study, entered.text("key"))
            yield part if isinstance(part, Tick) else replace(part, label="Set to")

    def _take_way(self, sheet: Sheet, path: str) -> None:
        """Turns the way that is picked into rows, and leaves the picker empty."""
        picked = sheet.texts.get(f"{path}:way", "")
        sheet.texts[f"{path}:way"] = ""
        way = WAYS.get(picked.removeprefix(_WITHOUT))
        if not way:
            return
        if picked == way.name and self._bring_back(sheet, path, way):
            return
        own = self._own(sheet, path)
        before = self.study.settings.but(**own)
        level = self.study.but(settings=before, factors=(), left_out=())
        if picked.startswith(_WITHOUT):
            after = without_way(level, way)
        else:
            is_assisted = not self.study.settings.assistant_abilities.is_absent
            after = with_way(level, way, (self.study.settings if is_assisted else _USUAL).assistant)
        changed = {way.setting, *(name for name, value in after if value != getattr(before, name))}
        for name, value in after.model_dump(mode="json", include=changed).items():
            self._put(sheet, path, name, value)
        replaced = _Replaced(
            before.model_dump(mode="json", include=changed & own.keys()), sorted(changed - own.keys())
        )
        for other in WAYS.values():
            if other.is_on(after):
                sheet.texts.pop(_ended_at(path, other), None)
            elif other.is_on(before):
                sheet.texts[_ended_at(path, other)] = _REPLACED.dump_json(replaced).decode()

    def _bring_back(self, sheet: Sheet, path: str, way: Way) -> bool:
        """Takes back the choice that ended this way, if one did. Tells whether the way is then on."""
        try:
            replaced = _REPLACED.validate_json(sheet.texts.pop(_ended_at(path, way), ""))
        except ValidationError:
            return False
        for name, value in replaced.values.items():
            if valid_setting(name, value):
                self._put(sheet, path, name, value)
        rows = _rows_by_setting(sheet, path)
        sheet.remove_rows(path, [rows[name].rpartition(".")[2] for name in replaced.unset if name in rows])
        now = self.study.settings.but(**self._own(sheet, path))
        for other in WAYS.values():
            if other.is_on(now):
                sheet.texts.pop(_ended_at(path, other), None)
        return way.is_on(now)

    def _own(self, sheet: Sheet, path: str) -> dict[str, object]:
        """The level's settings, as far as they can be read."""
        own: dict[str, object] = {}
        for name, given in as_object(self._rows.read(Sheet(sheet.texts), path, ())).items():
            own |= valid_setting(name, given)
        return own

    def _put(self, sheet: Sheet, path: str, name: str, value: JsonValue) -> None:
        rows = _rows_by_setting(sheet, path)
        row = rows.get(name) or rows.get("") or sheet.add_row(path)
        sheet.texts[f"{row}.key"] = name
        setting_part(name).write(sheet, f"{row}.{name}", value)


def _rows_by_setting(sheet: Sheet, path: str) -> dict[str, str]:
    return {sheet.texts.get(f"{path}.{key}.key", ""): f"{path}.{key}" for key in sheet.row_keys(path)}


def _ended_at(path: str, way: Way) -> str:
    """Where the sheet keeps a `_Replaced`."""
    return f"{path}:ended:{way.name}"

"""A study's settings as a form has them so far, and what follows from them for the form."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from app.domain.settings import Settings
from app.domain.study.definition import Study
from app.domain.study.effects import settings_with_effect
from app.domain.study.labels import factor_label, level_label
from app.domain.study.plain_text import joined
from app.web.admin.builder.forms.from_models import setting_part
from app.web.admin.builder.forms.section import ROOT
from app.web.admin.builder.forms.setting_picker import valid_setting
from app.web.admin.builder.forms.sheet import Sheet
from app.web.admin.builder.forms.values import JsonObject

MOST_LEVELS_NAMED = 4


class Varied(NamedTuple):
    """How a factor changes a setting."""

    factor: str
    # The labels of the levels that do, in words.
    levels: str
    # Every level does, so nobody gets the study's own value.
    decides: bool


def path_of(name: str) -> str:
    return f"{ROOT}.{name}"


def complete(sheet: Sheet, saved: JsonObject) -> None:
    """Gives each setting that was not sent its saved value, in place of a new form's default."""
    for name, value in saved.items():
        if path_of(name) not in sheet.texts:
            setting_part(name).write(sheet, path_of(name), value)


class EnteredSettings:
    """`study` is the draft with them. A text that would be refused counts as the saved value."""

    def __init__(self, draft: Study, saved: JsonObject, sheet: Sheet) -> None:
        complete(sheet, saved)
        changes: dict[str, object] = {}
        for name, value in saved.items():
            part, as_saved = setting_part(name), Sheet()
            part.write(as_saved, path_of(name), value)
            given = part.read(Sheet(sheet.texts), path_of(name), ())
            if given != part.read(as_saved, path_of(name), ()):
                changes |= valid_setting(name, given)
        self.sheet = sheet
        self.study = draft.but(settings=draft.settings.but(**changes))

    @cached_property
    def with_effect(self) -> set[str]:
        return settings_with_effect(self.study)

    @cached_property
    def varied(self) -> Mapping[str, Varied]:
        """By their names, the settings that a factor changes."""
        found = {}
        for factor in self.study.factors:
            for name in factor.setting_names:
                levels = [level_label(factor, level) for level, own in factor.levels.items() if name in own]
                words = joined((f"“{level}”" for level in levels), MOST_LEVELS_NAMED)
                found[name] = Varied(factor_label(factor), words, len(levels) == len(factor.levels))
        return found

    def is_decided(self, name: str) -> bool:
        return name in self.varied and self.varied[name].decides

    def is_faulty(self, name: str) -> bool:
        return self.sheet.has_error_within(path_of(name))

    def is_in_use(self, name: str) -> bool:
        is_usual = getattr(self.study.settings, name) == Settings.model_fields[name].default
        return not is_usual or name in self.varied

    def put(self, settings: Settings) -> None:
        """Writes into the form what differs in these settings."""
        changed = {name for name, value in settings if value != getattr(self.study.settings, name)}
        for name, value in settings.model_dump(mode="json", include=changed).items():
            setting_part(name).write(self.sheet, path_of(name), value)

"""The ways of oversight as cards to press. One that is on shows its details."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from app.domain.settings import Settings
from app.domain.study.definition import Study
from app.domain.study.effects import clashes_in
from app.domain.study.factors import Factor
from app.domain.study.labels import cell_label, factor_label
from app.domain.study.plain_text import joined
from app.domain.study.ways import ADDED_WAYS, BASIC_WAYS, OF_WAYS, WAYS, Way, with_way, without_way
from app.web.admin.builder.forms.boxes import OwnBox
from app.web.admin.builder.forms.from_models import label_for
from app.web.admin.builder.forms.section import ROOT
from app.web.admin.builder.forms.sheet import Sheet
from app.web.admin.builder.forms.values import JsonObject
from app.web.admin.builder.sections.settings.controls import control
from app.web.admin.builder.sections.settings.entered import MOST_LEVELS_NAMED, EnteredSettings, path_of

_DETAILS = {name for way in WAYS.values() for name in way.details}
# These have no control but the cards.
SWITCHES = tuple(name for name in OF_WAYS if name not in _DETAILS)
# After a way's name, the path in the sheet of what else its button has just changed.
_ALSO = f"{ROOT}:also:"


@dataclass(frozen=True, kw_only=True)
class WayBox(OwnBox):
    """A card. Its children are the way's details."""

    template = "admin/design/settings/way.html"

    way: Way
    is_basic: bool
    is_on: bool
    # The factors that turn it on or off for some people, and where it is then on, in words.
    factors: str
    on_in: str
    # A factor decides it for everyone, so it has no button.
    is_decided: bool
    also_changed: str


@dataclass(frozen=True, kw_only=True)
class WaysBox(OwnBox):
    """Some cards under a heading."""

    template = "admin/design/settings/ways.html"

    # By their paths, the texts of the settings that the cards stand for.
    switches: dict[str, str]


def way_buttons(draft: Study, saved: JsonObject) -> dict[str, Callable[[Sheet], None]]:
    return {f"way:{way.name}": partial(_press, draft, saved, way) for way in WAYS.values()}


def _press(draft: Study, saved: JsonObject, way: Way, sheet: Sheet) -> None:
    entered = EnteredSettings(draft, saved, sheet)
    before = entered.study.settings
    if way in ADDED_WAYS and way.is_on(before.in_effect):
        after = without_way(entered.study, way)
    elif way.is_on(before.in_effect):
        return
    else:
        earlier = Settings() if draft.settings.assistant_abilities.is_absent else draft.settings
        after = with_way(entered.study, way, earlier.assistant)
    entered.put(after)
    sheet.texts[_ALSO + way.name] = " ".join(_other_changes(way, before, after))


def _other_changes(pressed: Way, before: Settings, after: Settings) -> Iterator[str]:
    """In sentences, what had to give way. Nothing does for “No assistant”, which only suspends the rest."""
    if before.assistant_abilities.is_absent or after.assistant_abilities.is_absent:
        return
    changed = [way for way in WAYS.values() if way is not pressed and way.is_on(before) != way.is_on(after)]
    for way in changed:
        if way in ADDED_WAYS:
            yield f"“{way.title}” is now off."
        elif way.is_on(after) and pressed not in BASIC_WAYS:
            yield f"“{way.title}” is now chosen."
    told = {name for way in (pressed, *changed) for name in (*way.turns_on, *way.also_by)}
    for name in OF_WAYS:
        if name not in told and getattr(before, name) != getattr(after, name):
            yield f"“{label_for(Settings, name)}” has its usual value again."


@dataclass(frozen=True, kw_only=True)
class _ForSomeBox(OwnBox):
    template = "admin/design/settings/for_some.html"

    has_factors: bool


def _for_some(name: str, study: Study) -> _ForSomeBox:
    label, has_factors = label_for(Settings, name), bool(study.factors)
    return _ForSomeBox(
        path=path_of(name), label=label, help="", error="", children=(), has_factors=has_factors
    )


def _named(factors: Sequence[Factor]) -> str:
    if not factors:
        return ""
    noun = "factor" if len(factors) == 1 else "factors"
    return f"the {noun} {joined(f'“{factor_label(factor)}”' for factor in factors)}"


class Cards:
    """The cards of one drawing of the form. `shown` has the settings that they show or stand for."""

    def __init__(self, entered: EnteredSettings) -> None:
        self._entered = entered
        self._cells = [(levels, entered.study.settings_for(levels)) for levels in entered.study.all_levels]
        self.shown = set(SWITCHES)
        self._errors = {name: entered.sheet.errors.get(path_of(name), "") for name in SWITCHES}
        switches = {path_of(name): entered.sheet.texts[path_of(name)] for name in SWITCHES}
        self.boxes = [
            self._group(
                "What say do participants have in the assistant's actions?",
                "Choose one.",
                BASIC_WAYS,
                switches,
            ),
            self._group("What else can participants do?", "Choose any.", self._added_on_offer(), {}),
        ]
        # The fault of a switch whose card is not on offer gets a plain control.
        self.shown -= {name for name, error in self._errors.items() if error}

    def _added_on_offer(self) -> Sequence[Way]:
        if any(not settings.assistant_abilities.is_absent for _, settings in self._cells):
            return ADDED_WAYS
        alone = self._cells[0][1]
        return [way for way in ADDED_WAYS if way.is_on(alone.but(**way.turns_on).in_effect)]

    def _group(self, label: str, help: str, ways: Sequence[Way], switches: dict[str, str]) -> WaysBox:
        path = f"{ROOT}:ways-{ways[0].name}"
        cards = [self._card(way) for way in ways]
        return WaysBox(path=path, label=label, help=help, error="", children=cards, switches=switches)

    def _clashes_somewhere(self, name: str) -> bool:
        """Whether it is a tick that is off, and that some condition could not go with."""
        study = self._entered.study
        if getattr(study.settings, name) is not False or self._entered.is_decided(name):
            return False
        ticked = study.but(settings=study.settings.but(**{name: True}))
        return not self._entered.is_faulty(name) and bool(clashes_in(ticked) - clashes_in(study))

    def _card(self, way: Way) -> WayBox:
        entered, study = self._entered, self._entered.study
        is_decided = entered.is_decided(way.setting)
        is_on = not is_decided and way.is_on(study.settings.in_effect)
        cells = [levels for levels, settings in self._cells if way.is_on(settings)]
        differs = is_decided or len(cells) != (len(self._cells) if is_on else 0)
        deciding = {*way.turns_on, *way.also_by, "assistant"}
        factors = [factor for factor in study.factors if differs and factor.setting_names & deciding]
        details = [name for name in way.details if cells and name in entered.with_effect - self.shown]
        if not is_on and way.setting in details:
            # Only a factor turns it on, so the value that counts is the factor's.
            details.remove(way.setting)
        self.shown.update(details)
        for_some = [name for name in details if self._clashes_somewhere(name)]
        children = [
            _for_some(name, study) if name in for_some else control(entered, name) for name in details
        ]
        is_marked = is_on or way in ADDED_WAYS or is_decided
        return WayBox(
            path=path_of(way.setting) if way.setting in SWITCHES and is_marked else f"{ROOT}:way-{way.name}",
            label=way.title,
            help="",
            error=self._errors.pop(way.setting, "") if is_marked else "",
            children=children,
            way=way,
            is_basic=way in BASIC_WAYS,
            is_on=is_on,
            factors=_named(factors),
            on_in=joined((f"“{cell_label(factors, levels)}”" for levels in cells), MOST_LEVELS_NAMED),
            is_decided=is_decided,
            also_changed=entered.sheet.texts.pop(_ALSO + way.name, ""),
        )

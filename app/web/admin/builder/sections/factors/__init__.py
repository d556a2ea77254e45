"""The section for what a study compares: its factors, with each condition's settings and texts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from pydantic import JsonValue

from app.domain.faults import Location
from app.domain.study.definition import Study
from app.domain.study.factors import Factor
from app.domain.study.labels import factor_label
from app.usecases.authoring.drafts import data_of
from app.usecases.authoring.renaming import carry_factors
from app.web.admin.builder.forms.inputs import Input, Select
from app.web.admin.builder.forms.parts import Part, Rows
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.forms.sheet import Entered, Sheet
from app.web.admin.builder.forms.values import JsonObject, pick
from app.web.admin.builder.sections.factors import levels, texts
from app.web.admin.builder.sections.factors.entered import EnteredFactor, EnteredFactors

_WHO_GETS_WHAT = [
    ("false", "Between participants: each person gets one condition, at random."),
    ("true", "Within participants: each person gets every condition, in different tasks or blocks."),
]


def factors(study: Study) -> Section:
    return Section(
        title="Factors and conditions",
        intro="A factor is something that you vary, and its conditions are the ways in which you vary it."
        " With several factors, each combination of conditions is compared.",
        members=[
            _Factors(
                "factors", noun="factor", members=partial(_factor, study, EnteredFactors(study)), study=study
            )
        ],
        value=pick(data_of(study), "factors"),
        carry_names=partial(_carry_names, study),
        template="admin/design/factors.html",
        preview=texts.where_shown(study),
    )


def _factor(study: Study, entered: EnteredFactors, row: Entered) -> Iterator[Part]:
    yield Input("title", "What is compared", help="Such as Tone of the assistant")
    yield Input("name", "Short name", help="Made from your words if empty", required=False)
    yield from levels.parts(study)
    yield Select(
        "within",
        "Who gets which condition",
        control="choice",
        options=_WHO_GETS_WHAT,
        default="false",
        refreshes=True,
    )
    yield texts.part(study, partial(entered.in_row, row))


@dataclass(frozen=True, kw_only=True)
class _Factors(Rows):
    """A study without factors gets an empty one to fill in. One that is left empty is not saved."""

    study: Study

    def write(self, sheet: Sheet, path: str, value: JsonValue) -> None:
        sheet.texts[path] = " ".join(map(str, range(len(self.study.factors))))
        for index, factor in enumerate(self.study.factors):
            self._row.write(sheet, f"{path}.{index}", _as_shown(factor))
        if not self.study.factors:
            sheet.add_row(path)

    def read(self, sheet: Sheet, path: str, location: Location) -> JsonValue:
        sheet.paths[location] = path
        return [self._read(factor, (*location, index)) for index, factor in _filled_in(self.study, sheet)]

    def _read(self, factor: EnteredFactor, location: Location) -> JsonObject:
        row = factor.row
        row.sheet.paths[location] = row.path
        for name in ("name", "title", "within"):
            row.sheet.paths[*location, name] = f"{row.path}.{name}"
        if not factor.name:
            row.sheet.errors[f"{row.path}.title"] = "Say what is compared"
        return {
            "name": factor.name,
            "title": _title_of(factor),
            "within": factor.is_within,
            **levels.read(self.study, factor, location),
            "texts": texts.read(factor, location),
        }


def _title_of(factor: EnteredFactor) -> str | None:
    """A factor without a title is shown with its name in that box. Left as it is, that makes no title."""
    typed, saved = factor.row.text("title").strip(), factor.saved
    if saved and not saved.title and typed == factor_label(saved):
        return None
    return typed or None


def _as_shown(factor: Factor) -> JsonObject:
    stored = factor.model_dump(mode="json")
    return stored | {
        "title": factor_label(factor),
        "levels": [
            {"label": factor.labels.get(name), "key": name, "value": settings}
            for name, settings in stored["levels"].items()
        ],
        "texts": [
            {"key": name, "value": {str(row): text.get(level, "") for row, level in enumerate(factor.levels)}}
            for name, text in factor.texts.items()
        ],
    }


def _filled_in(study: Study, sheet: Sheet) -> list[tuple[int, EnteredFactor]]:
    return list(enumerate(factor for factor in EnteredFactors(study).all_in(sheet) if not factor.is_empty))


def _carry_names(study: Study, data: JsonObject, sheet: Sheet) -> None:
    entered = _filled_in(study, sheet)
    kept = {one.old_index: one.kept_at(index) for index, one in entered if one.old_index is not None}
    sheet.notes = texts.take_off_pages(study, [factor for _, factor in entered], data)
    sheet.notes += carry_factors(study, data, kept)
    for _, factor in entered:
        sheet.notes += texts.show_on_pages(study, factor, data)

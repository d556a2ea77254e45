"""A study's measures as the form of a hypothesis offers them: with labels, and by where they are taken."""

from app.domain.languages.english import capitalized
from app.domain.study.definition import Study
from app.domain.study.hypotheses.measures import Measure, Measures
from app.domain.study.hypotheses.planning import is_in_every_model
from app.domain.study.labels import factor_label, level_label
from app.domain.study.plain_text import quoted
from app.usecases.authoring.possible_outcomes import possible_outcomes
from app.web.admin.builder.forms.inputs import OptionGroups
from app.web.admin.builder.forms.rule import Subject
from app.web.fields import Options

_PLACES = {
    "trials": "in each task",
    "judgements": "with each stimulus",
    "attempts": "in each question task",
    "blocks": "in each block",
    "participants": "once for each participant",
}
_LONGEST_WORDING = 90


def named(measures: Measures, written: str) -> Measure | None:
    """As in a file, a name may have its table's before it, and any letter case."""
    spellings = {f"{one.table}.{one.column}": one for one in measures.values()} | dict(measures)
    return spellings.get(written) or spellings.get(written.lower())


def label_of(measure: Measure) -> str:
    return capitalized(measure.label)


def outcomes(study: Study, measures: Measures) -> OptionGroups:
    return _grouped(study, possible_outcomes(study, measures))


def with_picked(offered: OptionGroups, study: Study, measures: Measures, picked: str) -> OptionGroups:
    """An outcome that a hypothesis has already stays on offer, even if the study cannot produce it."""
    if picked not in measures or any(picked in group for group in offered.values()):
        return offered
    kept = _grouped(study, {picked: measures[picked]})
    return {heading: {**group, **kept[heading]} for heading, group in offered.items()}


def covariates(study: Study, measures: Measures, outcome: Measure | None) -> OptionGroups:
    fitting = {
        name: one
        for name, one in _beside(measures, outcome).items()
        if one != outcome and not is_in_every_model(study, one)
    }
    return _grouped(study, fitting)


def subjects(study: Study, measures: Measures, outcome: Measure | None) -> dict[str, Subject]:
    """What a subset can test, the design first."""
    found: dict[str, Subject] = {}
    for name, one in sorted(_beside(measures, outcome).items(), key=lambda pair: not pair[1].is_of_design):
        if one.is_of_design and (factor := study.factor.get(one.column)):
            levels = [(level, level_label(factor, level)) for level in factor.levels]
            found.setdefault(one.column, Subject(f"Factor {factor_label(factor)}", levels))
        elif one.kind == "binary":
            found[name] = Subject(label_of(one), [("true", "Yes"), ("false", "No")])
        else:
            found[name] = Subject(label_of(one), answers(study, one))
    return found


def answers(study: Study, measure: Measure) -> Options:
    """The values of a choice, by the words that participants saw."""
    item = study.item.get(measure.column)
    labels = {option.value: option.label for option in item.options} if item else {}
    return [(value, labels.get(value, value)) for value in measure.options]


def _beside(measures: Measures, outcome: Measure | None) -> dict[str, Measure]:
    """The measures of the outcome's table and of the participants, free text aside."""
    table = outcome.table if outcome else next(iter(measures.values())).table
    found: dict[str, Measure] = {}
    for one in measures.values():
        if one.table in (table, "participants") and (one.kind != "category" or one.options):
            found[f"{one.table}.{one.column}" if one.column in found else one.column] = one
    return found


def _grouped(study: Study, measures: Measures) -> OptionGroups:
    asked = {(one.name, one.description) for form in study.all_questionnaires for one in form.columns()}
    rated = {rubric.id for rubric in study.rubrics}
    groups: dict[str, dict[str, str]] = {
        f"{verb} {place}": {} for verb in ("Asked", "Rated", "Measured") for place in _PLACES.values()
    }
    # A scale comes before the items, since its first item is easily taken for it.
    scales = {scale.id for form in study.all_questionnaires for scale in form.scales}
    for name, one in sorted(measures.items(), key=lambda pair: pair[1].column not in scales):
        verb = "Asked" if (one.column, one.description) in asked else "Measured"
        if one.column.partition(".")[0] in rated:
            verb = "Rated"
        wording = quoted(one.description, _LONGEST_WORDING)
        groups[f"{verb} {_PLACES[one.table]}"][name] = f"{label_of(one)}: {wording}"
    return groups

"""The parts of a pre-registration about the analysis: tests, exclusions, missing data and sample size."""

from collections.abc import Iterator

from app.domain.base import Refused, counted
from app.domain.faults import FaultAt
from app.domain.questionnaires.items.item import Item
from app.domain.study.definition import Study
from app.domain.study.hypotheses import in_words
from app.domain.study.hypotheses.measures import Measure
from app.domain.study.hypotheses.plan import CONFIDENCE, Plan
from app.domain.study.labels import cell_label
from app.domain.study.plain_text import joined, plain
from app.export.measures import plans_of
from app.usecases.materials.markdown import as_text, blank, bullets, heading, labelled
from app.usecases.materials.notes import passing_answers
from app.usecases.results.sample_size import SampleSizeJob

# Cohen's conventions for f.
_EFFECTS = {"small": 0.1, "medium": 0.25, "large": 0.4}
_POWER = 0.8


def hypotheses(study: Study) -> Iterator[str]:
    if not study.hypotheses:
        yield "The study declares no hypothesis, so every analysis of it is exploratory."
        yield blank("To register tests, declare them under Hypotheses in the study, and draft this again.")
        return
    try:
        plans = plans_of(study)
    except FaultAt as fault:
        raise Refused(f"A hypothesis cannot be tested in this study: {fault}") from None
    for plan in plans:
        yield from _hypothesis(study, plan)
    rated = {measure.column.partition(".")[0] for plan in plans for measure in plan.measures}
    if rubrics := [rubric for rubric in study.rubrics if rubric.id in rated]:
        yield heading(3, "Rating the texts")
        yield (
            "Raters are not shown who wrote a text, or in which condition. A rating stands if all who rated"
            " the text gave it, or else once a researcher has settled it. Until then the value is missing."
        )
        for rubric in rubrics:
            if rubric.instructions:
                yield as_text(f"The instructions for “{rubric.name}” are: “{rubric.instructions.strip()}”")
        yield blank("Who rates, how many rate each text, and what agreement you require.")
    yield heading(3, "Decision rule")
    yield as_text(
        f"{in_words.correction(study)} Every hypothesis is reported, whatever its result, and each difference"
        f" with its {CONFIDENCE:.0%} interval. One that cannot be computed is reported with the reason."
    )


def _hypothesis(study: Study, plan: Plan) -> Iterator[str]:
    yield heading(3, plan.id)
    if plan.hypothesis.claim:
        yield labelled("Claim", plan.hypothesis.claim)
    yield labelled("Prediction", in_words.comparison(study, plan))
    yield labelled("Outcome", f"{in_words.outcome_label(plan)}. {_definition(study, plan.outcome)}")
    if wordings := _items_of_scale(study, plan.outcome) or _rubric(study, plan.outcome):
        yield bullets(wordings)
    if plan.counts:
        yield as_text(f"It counts as 1 for {joined(f'“{one}”' for one in plan.counts)}, and else as 0.")
    for covariate in plan.covariates:
        yield labelled("Covariate", f"{covariate.label}. {_definition(study, covariate)}")
    for measure in dict.fromkeys(test.measure for test in plan.filters if not test.measure.is_of_design):
        yield labelled("Subset", f"{measure.label}. {_definition(study, measure)}")
    yield labelled("Model", in_words.model(study, plan))


def _definition(study: Study, measure: Measure) -> str:
    """The codebook's words. For an item, those are its own."""
    text = plain(measure.description)
    where = f"The column {measure.column} of {measure.table}.csv"
    if measure.low is not None and measure.high is not None and measure.kind != "binary":
        where += f", from {measure.low} to {measure.high}"
    item = study.item.get(measure.column)
    if not (item and item.text == measure.description):
        return f"{where}: {text.rstrip('.')}."
    answers = [plain(one) for one in (*item.labels, *(option.label for option in item.options))]
    return f"{where}: the answer to “{text}”{' (' + ' / '.join(answers) + ')' if answers else ''}."


def _items_of_scale(study: Study, measure: Measure) -> list[str]:
    for questionnaire in study.all_questionnaires:
        wording = {column.name: column.description for column in questionnaire.columns()}
        for scale in questionnaire.scales:
            if scale.id == measure.column:
                return [f"{name}: “{plain(wording[name])}”" for name in scale.items]
    return []


def _rubric(study: Study, measure: Measure) -> list[str]:
    """The levels or codes, where the outcome is a rating of texts."""
    for rubric in study.rubrics:
        if rubric.id == measure.column.partition(".")[0]:
            levels = [f"Rated {level.value}: {level.description}" for level in rubric.levels]
            return levels + [f"Coded {code.value}: {code.description}" for code in rubric.codes]
    return []


def exclusions(study: Study) -> Iterator[str]:
    rules, checks = study.exclusions, _checks(study)
    excluded = ["does not complete the study"]
    if _excludes_inattentive(study):
        excluded.append(f"fails {_more_than(rules.max_failed_attention_checks or 0, 'attention check')}")
    if least := rules.min_seconds_per_stimulus:
        excluded.append(f"takes less than {counted(least, 'second')} for a stimulus, by their median time")
    if (most := rules.max_low_quality_plans) is not None:
        excluded.append(
            f"leaves {_more_than(most, 'plan')} with a quality of {rules.low_quality} or less, on the scale"
            " from 1 to 5. A plan without a rating does not count as such"
        )
    yield "The analysis leaves out anyone who:"
    yield bullets([f"{rule}." for rule in excluded])
    if ended := list(_early_endings(study, checks)):
        yield "The study ends early, and so is not completed, for anyone who:"
        yield bullets([f"{rule}." for rule in ended])
    yield "A researcher can also exclude or include someone by hand, which is exported with its reason."
    yield blank("On which grounds you would do so, if any. Planlab removes no outliers by itself.")


def _excludes_inattentive(study: Study) -> bool:
    return study.exclusions.max_failed_attention_checks is not None and bool(_checks(study)["attention"])


def _checks(study: Study) -> dict[str, list[Item]]:
    items = [item for questionnaire in study.all_questionnaires for item in questionnaire.items]
    return {
        kind: [item for item in items if any(check.kind == kind for check in item.checks)]
        for kind in ("attention", "comprehension", "screening")
    }


def _early_endings(study: Study, checks: dict[str, list[Item]]) -> Iterator[str]:
    for item in checks["screening"]:
        yield f"does not answer “{plain(item.text)}” with {passing_answers(item)}"
    for page in study.all_pages:
        if page.kind == "questionnaire" and any(
            one.check == "comprehension" for one in page.questionnaire.items
        ):
            tries = "1 try" if page.tries == 1 else f"{page.tries} tries"
            yield f"does not pass the comprehension checks of “{plain(page.questionnaire.title)}” in {tries}"
    if checks["attention"] and (limit := study.end_after_attention_failures):
        yield f"fails {limit} attention {'check' if limit == 1 else 'checks'}"
    if study.breaks:
        yield "does not come back in time for a sitting"


def _more_than(most: int, noun: str) -> str:
    return f"any {noun}" if most == 0 else f"more than {most} {noun}{'' if most == 1 else 's'}"


def missing_data(study: Study) -> Iterator[str]:
    if not study.hypotheses:
        yield blank("How missing values will be handled.")
        return
    yield (
        "Nothing is imputed. Each test uses the finished rows of the included participants that have a value"
        " for its outcome, for each of its covariates, and for whatever defines its subset."
    )


def sample_size(study: Study) -> Iterator[str]:
    targets = {cell: study.target_for(cell) or 0 for cell in study.cells}
    if not all(targets.values()):
        yield "The study does not set a target for every cell, so it takes people in until it is closed."
        yield blank("The number of participants, and when you will stop.")
    else:
        yield from _targets(study, targets)
    if len(study.cells) > 1 and len(study.within) == 1:
        yield as_text(
            f"For reference, a one-way ANOVA over the cells, with one value per person, an alpha of"
            f" {study.alpha:g} and no correction, needs these numbers for a power of {_POWER}."
            " That is not the test of any hypothesis above."
        )
        yield bullets([_by_formula(study, name, effect) for name, effect in _EFFECTS.items()])
    yield blank(
        "Why this many: the smallest effect of interest, and the power for it. The builder's Power page and"
        " the command “planlab power-curve” simulate a declared test, and give a sentence to paste here."
    )


def _targets(study: Study, targets: dict[str, int]) -> Iterator[str]:
    total, sizes = sum(targets.values()), set(targets.values())
    if len(targets) == 1:
        yield f"The target is {counted(total, 'participant')}."
    elif len(sizes) == 1:
        yield f"The target is {total:,} participants: {min(sizes):,} in each of {len(targets)} cells."
    else:
        yield f"The target is {total:,} participants:"
        labels = {cell: cell_label(study.factors, levels) for cell, levels in study.cells.items()}
        yield bullets([f"{labels[cell]}: {target:,}" for cell, target in targets.items()])
    inattentive = ", is excluded for failing attention checks," if _excludes_inattentive(study) else ""
    yield (
        "The study takes nobody new once every cell has its target, whatever the results. A place is given to"
        f" someone else if its holder ends early{inattentive} or is idle for"
        f" {counted(study.idle_minutes, 'minute')}."
        " Whoever comes back may still finish, so a cell can end above its target. People who are excluded on"
        " other grounds are not replaced."
    )
    yield blank("When you will stop if the target is not reached.")


def _by_formula(study: Study, name: str, effect: float) -> str:
    answer = SampleSizeJob(effect, study.alpha, _POWER, len(study.cells)).answer()
    return f"For a {name} effect (f = {effect}), {answer}"

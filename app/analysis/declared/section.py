"""The section on the declared hypotheses: all of them, in their order, whatever was found."""

from dataclasses import dataclass, replace

from app.analysis.data import StudyData
from app.analysis.declared.figure import figure_of
from app.analysis.declared.history import Declared
from app.analysis.declared.provisional import pending_ratings
from app.analysis.declared.sentence import paper_sentence
from app.analysis.declared.units import exact_p, is_share, p_equals, statistic_of, unit_of
from app.analysis.declared.verdicts import Verdict, family_of, with_interval
from app.analysis.inference import Analysis
from app.analysis.reading.people_and_trials import is_unassigned
from app.analysis.report.parts import HypothesisAccount, ReportSection, ReportTable
from app.analysis.report.phrases import DASH, listed
from app.analysis.results import ALL, ResultKey, Results
from app.domain.base import counted
from app.domain.study.definition import Study
from app.domain.study.hypotheses import in_words
from app.domain.study.hypotheses.declaration import Hypothesis
from app.domain.study.hypotheses.plan import Plan

_TITLE = "Hypotheses"
_NONE_DECLARED = (
    "This study declares no hypotheses, so every result is exploratory; to declare some, use Hypotheses in"
    " the builder or “hypotheses” in the study file."
)


@dataclass(frozen=True, kw_only=True)
class _Tested:
    """One hypothesis. It has a verdict, or else the reason why it has none."""

    hypothesis: Hypothesis
    plan: Plan | None
    verdict: Verdict | None
    reason: str | None
    # How it differs from what was fixed before the data.
    change: str | None
    pending: int
    # The same with the excluded put back. Both are None if nobody was excluded.
    repeated: Verdict | None
    repeated_reason: str | None


def declared_hypotheses(everyone: Analysis, declared: Declared, mark: str) -> ReportSection:
    """`mark` says that bots or a script made the data, and goes on each figure and sentence."""
    data, results = everyone.data, everyone.results
    if declared.withdrawn:
        results.add(ResultKey("data", "withdrawn_hypotheses"), {"count": len(declared.withdrawn)})
    if not data.study.hypotheses:
        intro = "\n".join([_NONE_DECLARED, *declared.withdrawn])
        return ReportSection(_TITLE, intro, [], intro_stands_alone=True)

    study = data.study.but(alpha=everyone.alpha)
    plans = {plan.id: plan for plan in declared.plans}
    family = family_of(study, declared.plans, data.included)
    is_anyone_excluded = len(data.included.people) < len(data.people)
    repeated = family_of(study, declared.plans if is_anyone_excluded else [], _with_the_excluded(data))
    all_tested, accounts = [], []
    for hypothesis in study.hypotheses:
        name = hypothesis.id
        tested = _Tested(
            hypothesis=hypothesis,
            plan=plans.get(name),
            verdict=family.verdicts.get(name),
            reason=family.reasons.get(name) or declared.uncomputable.get(name),
            change=declared.marks.get(name),
            pending=pending_ratings(plans[name], data.included) if name in plans else 0,
            repeated=repeated.verdicts.get(name),
            repeated_reason=repeated.reasons.get(name),
        )
        _file_numbers(tested, results)
        account = _account(study, tested, mark)
        if tested.verdict:
            account = replace(account, figure=figure_of(study, tested.verdict, family.rows[name], mark))
        all_tested.append(tested)
        accounts.append(account)
    intro = "\n".join(filter(None, [declared.standing, *declared.withdrawn]))
    return ReportSection(_TITLE, intro, [_table(study, all_tested)], accounts=accounts)


def _with_the_excluded(data: StudyData) -> StudyData:
    """The included, and all others who were assigned and did not withdraw."""
    people = data.people
    stayed = ~people["status"].isin(["withdrawn", "erased"]) & ~is_unassigned(people)
    return replace(data, people=people.assign(included=people["included"].mask(stayed, 1))).included


def _file_numbers(tested: _Tested, results: Results) -> None:
    name, verdict = tested.hypothesis.id, tested.verdict
    key = ResultKey(
        "hypothesis", tested.plan.outcome.name if tested.plan else tested.hypothesis.outcome, ALL, name
    )
    flags = {"computed": bool(verdict), "changed_after_data": bool(tested.change)}
    results.add(key, {**flags, "pending_ratings": tested.pending})
    if verdict:
        results.add(key, verdict.numbers)
        for group, found in verdict.finding.groups.items():
            of_group = key._replace(analysis="hypothesis_mean", term=f"{name}: {', '.join(group)}")
            results.add(of_group, with_interval("mean", found.mean) | {"n": found.people, "rows": found.rows})
    if tested.repeated:
        results.add(key._replace(analysis="hypothesis_no_exclusions"), tested.repeated.numbers)


def _claim(study: Study, tested: _Tested) -> str:
    hypothesis = tested.hypothesis
    if hypothesis.claim:
        return hypothesis.claim
    if tested.plan:
        return in_words.comparison(study, tested.plan)
    return f"The measure “{hypothesis.label or hypothesis.outcome}” depends on {hypothesis.factor}."


def _verdict_in_words(tested: _Tested) -> str:
    if not tested.verdict:
        return "Not computed"
    words = "Supported" if tested.verdict.is_supported else "Not supported"
    return f"{words} (provisional)" if tested.pending else words


def _table(study: Study, all_tested: list[_Tested]) -> ReportTable:
    header = ["Id", "Hypothesis", "Verdict", "n", "Estimate [95% CI]", "p", "Holm p"]
    rows = []
    for tested in all_tested:
        claim = _claim(study, tested) + (f" [{tested.change}]" if tested.change else "")
        numbers = _numbers_in_table(tested.verdict) if tested.verdict else [DASH] * 4
        rows.append([tested.hypothesis.id, claim, _verdict_in_words(tested), *numbers])
    if len(rows) == 1:
        header, rows = header[:-1], [rows[0][:-1]]
    return ReportTable(
        "hypotheses", "All declared hypotheses", header, rows, _note(study, all_tested), word_columns=3
    )


def _numbers_in_table(verdict: Verdict) -> list[str]:
    plan, finding = verdict.plan, verdict.finding
    if finding.difference:
        estimate = unit_of(plan, finding).in_short(finding.difference)
    else:
        estimate = statistic_of(plan, finding)
    p_values = [exact_p(p, verdict.alpha) for p in (finding.p, verdict.p_holm)]
    return [f"{finding.people:,}", estimate, *p_values]


def _note(study: Study, all_tested: list[_Tested]) -> str:
    verdicts = [tested.verdict for tested in all_tested if tested.verdict]
    sentences = [in_words.correction(study)]
    for kind, names in _ids_by_kind_of_p(verdicts).items():
        if names:
            sentences.append(f"The p is {kind} for {listed(names, most=None)}.")
    if contrasts := [one.plan for one in verdicts if one.plan.is_single_contrast]:
        points = "; pp are percentage points" if any(map(is_share, contrasts)) else ""
        sentences.append(f"Intervals are two-sided and uncorrected{points}.")
    return " ".join(sentences)


def _ids_by_kind_of_p(verdicts: list[Verdict]) -> dict[str, list[str]]:
    hypotheses = [one.plan.hypothesis for one in verdicts]
    return {
        "one-sided": [one.id for one in hypotheses if one.direction],
        "that of equivalence": [one.id for one in hypotheses if one.equivalence],
    }


def _account(study: Study, tested: _Tested, mark: str) -> HypothesisAccount:
    cautions = [tested.change] if tested.change else []
    if tested.pending:
        cautions.append(f"Provisional: it rests on ratings, with {tested.pending:,} still pending.")
    if tested.verdict:
        sentence = _marked(paper_sentence(study, tested.verdict), tested, mark)
    else:
        sentence = f"This could not be computed: {tested.reason}."
    return HypothesisAccount(
        id=tested.hypothesis.id,
        claim=_claim(study, tested),
        verdict=_verdict_in_words(tested),
        cautions=cautions,
        sentence=sentence,
        figure=None,
        without_exclusions=_without_exclusions(tested),
        small_print=_small_print(study, tested),
    )


def _marked(sentence: str, tested: _Tested, mark: str) -> str:
    """The sentence with its warnings, since it will be copied without what stands around it."""
    marks = [mark] if mark else []
    if tested.change:
        marks.append("Added or changed after data collection began")
    if tested.pending:
        marks.append("Provisional")
    return f"[{'. '.join(marks)}] {sentence}" if marks else sentence


def _without_exclusions(tested: _Tested) -> str:
    verdict, repeated = tested.verdict, tested.repeated
    if not verdict:
        return ""
    if not repeated:
        reason = tested.repeated_reason
        return f"Without the exclusions it could not be computed: {reason}." if reason else ""
    put_back = repeated.finding.people - verdict.finding.people
    is_same = repeated.is_supported == verdict.is_supported
    if is_same and not put_back:
        return ""
    p = p_equals(repeated.deciding_p, repeated.alpha)
    numbers = f"Holm-corrected {p}" if repeated.is_corrected else p
    if difference := repeated.finding.difference:
        numbers = f"{unit_of(repeated.plan, repeated.finding).in_short(difference)}, {numbers}"
    if not is_same:
        conclusion = f"the verdict changes to {'supported' if repeated.is_supported else 'not supported'}"
    elif repeated.is_supported and _have_other_signs(verdict, repeated):
        conclusion = "the difference changes its sign"
    else:
        conclusion = "the verdict is the same"
    return f"With {counted(put_back, 'excluded participant')} put back, {conclusion} ({numbers})."


def _have_other_signs(one: Verdict, other: Verdict) -> bool:
    first, second = one.finding.difference, other.finding.difference
    if not first or not second or one.plan.hypothesis.equivalence:
        return False
    return first.estimate * second.estimate < 0


def _small_print(study: Study, tested: _Tested) -> str:
    if not tested.plan:
        return ""
    sentences = [in_words.model(study, tested.plan)]
    if tested.hypothesis.claim:
        sentences.insert(0, f"As tested: {in_words.comparison(study, tested.plan)}")
    if tested.verdict:
        sentences += tested.verdict.finding.notes
    return " ".join(sentences)

"""The methods' sentences on stimuli: which were shown and how, and what was measured."""

from collections.abc import Iterator

from app.analysis.report.phrases import listed
from app.domain.base import counted
from app.domain.participation.judging.deciding import advice_is_right
from app.domain.participation.pages.stimuli import BY_ADVICE, BY_OUTCOME, tag_of
from app.domain.stimuli.stimulus import Stimulus
from app.domain.study.definition import Study
from app.domain.study.judged import Judged
from app.domain.study.stimulus_pools import Pool

_VIEWS = {"whole": "whole", "steps": "one step at a time", "summary": "as a summary whose steps unfolded"}
_BALANCES = {BY_ADVICE: "right and wrong advice", BY_OUTCOME: "the runs' outcomes"}


def stimuli(study: Study) -> Iterator[str]:
    judged = Judged(study)
    if not judged.stimuli:
        return
    for pool in study.stimulus_pools.values():
        if pool.places:
            yield _page(pool)
    if len(study.within) > 1 and not all(pool.page.repeat for pool in judged.pools):
        yield "Stimuli were dealt evenly to the within-participant levels, rotating between people."
    if written := sum(tag_of(stimulus, "written_by") == "model" for stimulus in judged.stimuli):
        share = "All" if written == len(judged.stimuli) else f"{written:,}"
        yield f"{share} of the scored stimuli were written by a language model."
    yield from _advice(judged)
    yield from _runs(judged)


def stimulus_details(study: Study) -> Iterator[str]:
    judged = Judged(study)
    if judged.advice_keys:
        yield (
            "Over-reliance was the share of wrong advice that a participant's final answer agreed with, and"
            " under-reliance the share of right advice that it did not."
        )
    if judged.has_faulty_steps:
        yield "Distances were counted from the step named to the nearest that we had marked as faulty."
    if any(pool.page.confidence for pool in judged.pools):
        yield "Participants rated their confidence in their answers from 1 to 5."
    if asked := [f"“{questionnaire.id}”" for questionnaire in judged.questionnaires]:
        yield f"With their answers, they filled in {listed(asked, most=None)}."


def _page(pool: Pool) -> str:
    page, available = pool.page, len(pool.stimuli)
    runs = sum(1 for stimulus in pool.stimuli if stimulus.run)
    what = f"{available:,} questions and recorded runs"
    if runs in (0, available):
        what = counted(available, "recorded run" if runs else "question")
    if pool.places < available:
        what = f"{pool.places:,} of {what}"
    if pool.placed.is_in_block:
        what += " in each block"
    verb = "judged" if runs else "answered"
    who = "Some participants" if pool.placed.is_optional else "Participants"
    clauses = [f"{who} {'practised on' if page.practice else verb} {what}"]
    if page.count and pool.places < available:
        balance = _BALANCES.get(page.balance_by or "", page.balance_by)
        clauses.append(f"drawn at random and evenly over {balance}" if balance else "drawn at random")
    if pool.places > 1:
        clauses.append("in random order" if page.order == "shuffled" else "in a fixed order")
    if page.shuffle_options and any(stimulus.options for stimulus in pool.stimuli):
        clauses.append("with their options shuffled")
    if page.feedback:
        clauses.append("with feedback on whether they were right")
    return f"{', '.join(clauses)}."


def _advice(judged: Judged) -> Iterator[str]:
    advised = [question for question in judged.questions if question.advice]
    if not advised:
        return
    verdicts = [_is_advice_right(question, judged.study.language) for question in advised]
    counts = [f"right for {verdicts.count({True}):,}", f"wrong for {verdicts.count({False}):,}"]
    if mixed := verdicts.count({True, False}):
        counts.append(f"right or wrong by level for {mixed:,}")
    yield (
        f"The assistant's advice was fixed in advance. Of the {counted(len(advised), 'scored question')} with"
        f" advice, it was {listed(counts)}."
    )
    if judged.withholds_advice:
        yield "In some conditions the advice was not shown."
    if judged.asks_first_answers:
        with_advice = [one for one in judged.study.all_settings if not one.assistant_abilities.is_absent]
        where = (
            "Where there was advice" if all(one.first_answer for one in with_advice) else "In some conditions"
        )
        yield f"{where}, participants gave an answer of their own before they saw the advice."


def _is_advice_right(question: Stimulus, language: str) -> set[bool]:
    return {advice_is_right(question, question.advised_by(key), language) for key in question.advice}


def _runs(judged: Judged) -> Iterator[str]:
    if not judged.runs:
        return
    outcomes = [run.went_right for run in judged.runs]
    counts = [f"{outcomes.count(True):,} went right", f"{outcomes.count(False):,} went wrong"]
    if unmarked := outcomes.count(None):
        counts.append(f"{unmarked:,} had no known outcome")
    lengths = sorted(len(run.shown_steps) for run in judged.runs)
    steps = counted(lengths[-1], "step")
    if lengths[0] < lengths[-1]:
        steps = f"{lengths[0]:,} to {steps}"
    yield f"Of the {counted(len(outcomes), 'scored run')}, {listed(counts)}; they had {steps}."
    if trimmed := sum(len(run.shown_steps) < len(run.steps) for run in judged.runs):
        yield f"We left out steps of {counted(trimmed, 'run')}."
    views = ", or ".join(_VIEWS[view] for view in judged.run_views)
    yield f"A run was shown {views}, and participants said whether it went right, and if not, at which step."

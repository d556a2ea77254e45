"""The launch checks of a study's stimuli and their pages.

A draft is built up in steps, so what is only missing so far keeps it from opening, and not from being saved.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from app.domain.languages.english import first_few
from app.domain.participation.judging.advice import advice_key, level_names, one_of_each_sort
from app.domain.participation.pages.stimuli import BY_ADVICE, BY_OUTCOME, tag_of
from app.domain.participation.route_so_far import order_key
from app.domain.settings import Settings
from app.domain.stimuli.stimulus import FOR_ALL, Stimulus
from app.domain.study.check import Check
from app.domain.study.definition import Study
from app.domain.study.labels import quoted_cell
from app.domain.study.schedule import Place, person_at
from app.domain.study.stimulus_draw import draw_stimuli, hands_of
from app.domain.study.stimulus_pools import Pool
from app.domain.tables.rows import header_name
from app.domain.values import Levels

MAX_STIMULI_PER_PERSON = 500
_MOST_NAMED = 8


def stimulus_checks(study: Study) -> Iterator[Check]:
    if not study.stimulus_pools:
        if study.stimuli:
            yield Check(
                "obstacle", "No page shows the stimuli", "Under Pages, add a page of stimuli.", form="pages"
            )
        return
    in_use = set().union(*(pool.ids for pool in study.stimulus_pools.values()))
    shown = [stimulus for stimulus in study.stimuli if stimulus.id in in_use]
    if unused := [stimulus.id for stimulus in study.stimuli if stimulus.id not in in_use]:
        yield Check("warning", "Some stimuli are never shown", f"No page picks {_listed(unused)}.")
    for pool in study.stimulus_pools.values():
        yield from _balance(pool)
        yield from _items_never_asked(pool)
    yield from _numbers(study)
    yield from _marks(shown)
    yield from _advice_keys(study, shown)
    yield from _without_advice(study, shown)
    yield from _settings_without_effect(study, shown)


def advice_given(study: Study, levels: Levels) -> list[str | None]:
    """Two combinations of levels get the same advice if this is the same."""
    settings = study.settings_for(levels)
    return [advice_key(one, study.factor, levels, settings) for one in one_of_each_sort(study.stimuli)]


def _balance(pool: Pool) -> Iterator[Check]:
    by = pool.page.balance_by
    if not (by and pool.stimuli):
        return
    if header_name(by) == BY_ADVICE:
        has_any = any(stimulus.advice for stimulus in pool.stimuli)
    elif header_name(by) == BY_OUTCOME:
        has_any = any(stimulus.run for stimulus in pool.stimuli)
    else:
        has_any = any(tag_of(stimulus, by) is not None for stimulus in pool.stimuli)
    if not has_any:
        tags = list(dict.fromkeys(tag for stimulus in pool.stimuli for tag in stimulus.tags))
        yield Check(
            "obstacle",
            f"The sample on {pool.placed.name} cannot be balanced by “{by}”",
            f"None of its stimuli has that. Give “{BY_ADVICE}” for questions with advice, “{BY_OUTCOME}” for"
            f" runs, or one of their tags: {_listed(tags) or 'they have none'}.",
            form=f"page:{pool.placed.number}",
        )


def _items_never_asked(pool: Pool) -> Iterator[Check]:
    for item in pool.page.final_questionnaire.items:
        if item.position and item.position > pool.places > 0:
            reason = f"Its position is {item.position}, and {pool.placed.name} ends at {pool.places}."
            yield Check(
                "warning", f"Item {item.id} is never asked", reason, form=f"page:{pool.placed.number}"
            )


def _numbers(study: Study) -> Iterator[Check]:
    """Deals to someone of each cell, and says once for each page what goes wrong."""
    blocks = len(study.block_levels)
    pools = study.stimulus_pools.values()
    places = sum(pool.places * (blocks if pool.placed.is_in_block else 1) for pool in pools)
    if places > MAX_STIMULI_PER_PERSON:
        yield Check(
            "obstacle",
            f"The pages have places for {places:,} stimuli",
            f"The limit for one person is {MAX_STIMULI_PER_PERSON}. Give a page a count, to draw a sample.",
            form="pages",
        )
        return
    found: dict[str, Check] = {}
    for cell in study.cells:
        person = person_at(study, Place(cell, 0, 0), seed=0)
        drawn = draw_stimuli(study, person)
        shares: Counter[str] = Counter()
        for pool in pools:
            hands = hands_of(study, pool, person)
            for block in {hand.block for hand in hands}:
                slots = drawn[order_key(pool.placed.location, block)]
                if len(slots) < (pool.page.count or 1):
                    found.setdefault(pool.placed.name, _too_few(pool, len(slots)))
                if not pool.page.practice:
                    shares.update({quoted_cell(study.factors, hand.levels): 0 for hand in hands})
                    shares.update(quoted_cell(study.factors, slot.levels) for slot in slots)
        if len(set(shares.values())) > 1:
            found.setdefault("shares", _uneven(shares))
    yield from found.values()


def _too_few(pool: Pool, got: int) -> Check:
    name, count = pool.placed.name, pool.page.count
    if not pool.stimuli:
        advice = "No stimulus has its tags." if pool.page.tags else "Add some under Design, Stimuli."
        return Check("obstacle", f"There are no stimuli for {name}", advice)
    has = f"It draws from {len(pool.stimuli):,}"
    if got < len(pool.stimuli):
        where = "one block" if pool.placed.is_in_block else "it"
        has += (
            f", and nobody meets one twice unless the page may repeat them. That leaves {got:,} for {where}"
        )
    if count:
        return Check(
            "obstacle",
            f"There are too few stimuli for a sample of {count:,} on {name}",
            f"{has}.",
            form=f"page:{pool.placed.number}",
        )
    return Check("obstacle", f"No stimuli are left for {name}", f"{has}.", form=f"page:{pool.placed.number}")


def _uneven(shares: Counter[str]) -> Check:
    listed = _listed([f"{count} in {name}" for name, count in shares.items()])
    return Check(
        "warning",
        "The stimuli do not divide evenly among the within-participant levels",
        f"Someone would get: {listed}. Which levels get more changes from person to person.",
        form="pages",
    )


def _marks(stimuli: Sequence[Stimulus]) -> Iterator[Check]:
    runs = {stimulus.id: stimulus.run for stimulus in stimuli if stimulus.run}
    if unknown := [name for name, run in runs.items() if run.went_right is None]:
        advice = f"Under Design, Stimuli, say whether these went right: {_listed(unknown)}."
        yield Check("obstacle", "Some runs have no outcome", advice)
    unmarked = [name for name, run in runs.items() if run.went_right is False and not run.faulty_steps]
    if unmarked:
        yield Check(
            "warning",
            "Some runs went wrong, and have no faulty step",
            "People's verdicts are scored, but not the steps that they point to. Under Design, Stimuli, mark"
            f" a step in: {_listed(unmarked)}.",
        )
    cut = [name for name, run in runs.items() if any(one.is_faulty and one.is_trimmed for one in run.steps)]
    if cut:
        advice = f"Nobody can point to such a step. Under Design, Stimuli, look at: {_listed(cut)}."
        yield Check("warning", "Some faulty steps are trimmed", advice)
    if mixed := [name for name, run in runs.items() if run.went_right and run.faulty_steps]:
        advice = (
            f"The outcome counts, and the marks do not. Under Design, Stimuli, look at: {_listed(mixed)}."
        )
        yield Check("warning", "Some runs went right, and have a faulty step", advice)


def _advice_keys(study: Study, stimuli: Sequence[Stimulus]) -> Iterator[Check]:
    meanings = _meanings(study)
    for stimulus in one_of_each_sort(stimuli):
        factors_of = {key: meanings.get(header_name(key), set()) for key in stimulus.advice}
        if reason := _advice_fault(study, factors_of):
            yield Check(
                "obstacle", f"The advice of {stimulus.id} does not fit the factors", reason, form="factors"
            )
            return


def _meanings(study: Study) -> dict[str, set[tuple[str, ...]]]:
    """By each name that advice can be filed under, the factors that it may speak of. `all` speaks of none."""
    meanings: dict[str, set[tuple[str, ...]]] = defaultdict(set, {FOR_ALL: {()}})
    for cell in study.grid.values():
        for within in study.within:
            for name, factors in level_names(study.factor, cell | within):
                meanings[header_name(name)].add(factors)
    return meanings


def _advice_fault(study: Study, factors_of: dict[str, set[tuple[str, ...]]]) -> str | None:
    for key, meanings in factors_of.items():
        if not meanings:
            levels = [level for factor in study.factors for level in factor.levels]
            return (
                f"It is for “{key}”, which is no factor's level. Add or rename that level under Factors and"
                f" conditions. The study has {_listed(levels) or 'none'}."
            )
        if len(meanings) > 1:
            named = sorted(" with ".join(factors) or "advice for everyone" for factors in meanings)
            return f"“{key}” could mean {' or '.join(named)}. Rename one of these levels."
    spoken_of = sorted({factors for meanings in factors_of.values() for factors in meanings}, key=len)
    for fewer, more in pairwise(spoken_of):
        if not set(fewer) < set(more):
            return (
                f"It goes by {' with '.join(fewer)} and by {' with '.join(more)}, so some people would have"
                " two. Give it for one factor's levels, or for combinations such as “hedged-long”."
            )
    return None


def _without_advice(study: Study, stimuli: Sequence[Stimulus]) -> Iterator[Check]:
    sorts = one_of_each_sort(stimuli)
    if not sorts:
        return
    with_none: list[str] = []
    with_gaps: dict[str, str] = {}
    for levels in study.all_levels:
        settings, name = study.settings_for(levels), quoted_cell(study.factors, levels)
        lacking = [one.id for one in sorts if advice_key(one, study.factor, levels, settings) is None]
        if len(lacking) == len(sorts):
            with_none.append(name)
        elif lacking:
            with_gaps[name] = lacking[0]
    if with_none:
        advice = f"They answer each question once, on their own, in: {_listed(with_none)}."
        yield Check("note", "Some people get no advice", advice)
    if with_gaps:
        examples = _listed([f"{stimulus} has none for {name}" for name, stimulus in with_gaps.items()])
        yield Check("warning", "Some levels have advice for only some questions", f"For example, {examples}.")


def _settings_without_effect(study: Study, stimuli: Sequence[Stimulus]) -> Iterator[Check]:
    has_effect = {
        "run_view": (any(stimulus.run for stimulus in stimuli), "no recorded run"),
        "first_answer": (any(stimulus.advice for stimulus in stimuli), "no question with advice"),
    }
    for setting, (matters, lack) in has_effect.items():
        if stimuli and not matters and (factor := study.factor_behind(setting)):
            title = f"Factor {factor} changes “{Settings.model_fields[setting].title}” to no effect"
            yield Check("warning", title, f"People see {lack}.", form="factors")


def _listed(names: Sequence[str]) -> str:
    return first_few(names, _MOST_NAMED)

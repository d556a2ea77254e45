"""A study's design, and what people got in each level, in sentences for a paper's method."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from app.domain.conditions import Rule, Verdict, tests_in
from app.domain.participation.facts import Facts
from app.domain.participation.judging.advice import advice_key
from app.domain.participation.pages.outside import OutsidePage
from app.domain.participation.pages.questionnaire import QuestionnairePage
from app.domain.participation.pages.text import TextPage
from app.domain.settings import ABOUT_THE_ASSISTANT, Settings
from app.domain.study.definition import Study
from app.domain.study.factors import Factor
from app.domain.study.labels import cell_label, factor_label, level_label
from app.domain.study.outline import PlacedPage
from app.domain.study.plain_text import clauses_joined, joined, plain, quoted
from app.domain.study.settings_in_words import applies, setting_in_words
from app.domain.values import Levels

_LONGEST_QUOTE = 300
_LONGEST_BRIEF_QUOTE = 90
_MOST_NAMED = 3
_PAGE_KINDS = {
    "tasks": "the tasks",
    "practice": "a practice task",
    "stimuli": "a set of stimuli",
    "block": "the blocks",
    "break": "a break",
    "questions": "the question tasks",
    "comparisons": "the comparisons of plans",
}


def design_in_words(study: Study) -> str:
    if not study.factors:
        return "The study had one condition."
    sentences = [f"The study had a {_kind_of_design(study)} design."]
    if study.between_factors:
        sentences.append(f"Between participants, we varied {_with_levels(study.between_factors)}.")
    if in_blocks := [factor for factor in study.factors if factor.name in study.block_factors]:
        sentences.append(
            f"Within participants, we varied {_with_levels(in_blocks)} in {len(study.block_levels)} blocks,"
            " whose order followed a balanced Latin square."
        )
    if others := [one for one in study.factors if one.within and one.name not in study.block_factors]:
        across = joined(["tasks"] * bool(study.tasks) + ["stimuli"] * bool(study.stimulus_pools)) or "tasks"
        sentences.append(f"Within participants, across {across}, we varied {_with_levels(others)}.")
    if study.left_out:
        cells = (f"“{cell_label(study.factors, study.grid[cell])}”" for cell in study.left_out)
        sentences.append(f"Nobody was assigned to {joined(cells)}.")
    return " ".join(sentences)


def _kind_of_design(study: Study) -> str:
    kinds = {"within-participant" if factor.within else "between-participant" for factor in study.factors}
    kind = "mixed" if len(kinds) > 1 else kinds.pop()
    if len(study.factors) == 1:
        return kind
    sizes = " \N{MULTIPLICATION SIGN} ".join(str(len(factor.levels)) for factor in study.factors)
    return f"{sizes} {kind}"


def _with_levels(factors: Sequence[Factor]) -> str:
    return joined(
        f"{factor_label(factor)} ({', '.join(level_label(factor, level) for level in factor.levels)})"
        for factor in factors
    )


def level_in_words(study: Study, factor: Factor, level: str, *, brief: bool = False) -> str:
    """What set this level apart from the factor's others, in sentences that begin with its label.

    `brief` quotes less, and only mentions the instructions and items that go with settings or advice.
    """
    given = _Level(study, factor, level, brief)
    label = f"“{level_label(factor, level)}”"
    if not given.combinations:
        return f"Nobody was assigned to {label}."
    clauses = [*given.settings(), *given.advice()]
    clauses += [*given.texts(), *given.parts(quotes_small_ones=not (brief and clauses))]
    if not clauses:
        return f"In {label}, nothing was added or changed."
    sentence = f"In {label}, {clauses_joined(clauses)}"
    # A quoted sentence at the end brings its own full stop.
    return sentence if sentence.endswith(".”") else f"{sentence}."


def page_in_words(study: Study, placed: PlacedPage) -> str:
    page = placed.page
    if isinstance(page, QuestionnairePage):
        return f"the questionnaire “{plain(page.questionnaire.title)}”"
    if isinstance(page, TextPage | OutsidePage):
        return f"the page “{plain(page.title)}”"
    if page.kind == "group":
        inner = (one for one in study.outline if one.location[:-2] == placed.location)
        return joined(page_in_words(study, one) for one in inner)
    return _PAGE_KINDS.get(page.kind, placed.name)


class _Part(NamedTuple):
    """Something that a rule gives to some people."""

    words: str
    rule: Rule
    # The rules of the pages that hold it.
    outer: Sequence[Rule] = ()
    # What stands for a passage or an item, which often only explains or checks a setting.
    small_kind: str = ""


@dataclass(frozen=True)
class _Level:
    study: Study
    factor: Factor
    level: str
    brief: bool

    @cached_property
    def combinations(self) -> list[Levels]:
        """The levels of all factors that anyone in this level can have."""
        return [levels for levels in self.study.all_levels if levels[self.factor.name] == self.level]

    @property
    def longest_quote(self) -> int:
        return _LONGEST_BRIEF_QUOTE if self.brief else _LONGEST_QUOTE

    def settings(self) -> Iterator[str]:
        """What it changes, and what else is on here. A level that changes nothing tells what it lacks."""
        study, changes = self.study, self.factor.levels[self.level]
        by_level = {level: study.settings.but(**some) for level, some in self.factor.levels.items()}
        own, usual = by_level[self.level], Settings()
        in_effect = [study.settings_for(levels) for levels in self.combinations]
        varied = [
            name
            for name in Settings.model_fields
            if any(getattr(other, name) != getattr(own, name) for other in by_level.values())
            and any(applies(name, settings) for settings in in_effect)
        ]
        for name in varied:
            if name == "assistant" and not study.all_tasks and not own.assistant_abilities.is_absent:
                continue
            if name in changes or own == study.settings or getattr(own, name) != getattr(usual, name):
                yield setting_in_words(name, own, self.longest_quote)

    def advice(self) -> Iterator[str]:
        """Its advice, by the example of the first question whose advice depends on the factor."""
        study, levels = self.study, self.combinations[0]
        by_level = {level: levels | {self.factor.name: level} for level in self.factor.levels}
        settings = {level: study.settings_for(others) for level, others in by_level.items()}
        if settings[self.level].assistant_abilities.is_absent:
            return
        for question in study.stimuli:
            keys = {one: advice_key(question, study.factor, by_level[one], settings[one]) for one in by_level}
            if len(set(keys.values())) > 1:
                if (key := keys[self.level]) is None:
                    yield "advice that other levels got was not shown"
                else:
                    advice = self._filled(question.advice[key])
                    yield f"the advice read, for example, {quoted(advice, self.longest_quote)}"
                return

    def texts(self) -> Iterator[str]:
        piped = {mention.key for mention in self.study.mentions if not mention.test}
        if f"factor.{self.factor.name}" in piped:
            yield f"texts held the word “{self.level}”"
        for name, text in self.factor.texts.items():
            if f"factor.{self.factor.name}.{name}" in piped:
                wording = text[self.level].strip()
                if self.brief and wording == level_label(self.factor, self.level):
                    continue
                said = f"read {quoted(wording, self.longest_quote)}" if wording else "was left out"
                yield f"the text “{name.replace('_', ' ')}” {said}"
        if phrases := self.factor.phrases.get(self.level):
            replaced = joined((f"“{phrase}”" for phrase in phrases), _MOST_NAMED)
            yield f"the interface had other words for {replaced}"

    def parts(self, quotes_small_ones: bool) -> Iterator[str]:
        """The pages, passages, items and tasks that it gets, and that some other level does not."""
        always: list[str] = []
        sometimes: list[str] = []
        for part in _parts_with_rules(self.study, self.longest_quote):
            keys = {test.key for test in tests_in(part.rule)}
            is_named = f"factor.{self.factor.name}" in keys
            if not is_named and ((self.brief and part.small_kind) or not self._decides_any(keys)):
                continue
            verdicts = self._verdicts([*part.outer, part.rule])
            if verdicts != {False} and self._makes_a_difference(part.rule):
                words = part.words if quotes_small_ones else part.small_kind or part.words
                (always if verdicts == {True} else sometimes).append(words)
        most = _MOST_NAMED if self.brief else None
        if always:
            yield f"participants got {joined(always, most)}"
        if sometimes:
            yield f"depending on other conditions or their answers, they got {joined(sometimes, most)}"

    def _decides_any(self, keys: set[str]) -> bool:
        names = self.factor.setting_names
        return not keys.isdisjoint(names | ABOUT_THE_ASSISTANT.keys() if "assistant" in names else names)

    def _verdicts(self, rules: Sequence[Rule]) -> set[Verdict]:
        return {Facts(self.study, levels).allow({"all": rules}) for levels in self.combinations}

    def _makes_a_difference(self, rule: Rule) -> bool:
        return any(
            Facts(self.study, levels).allow(rule)
            != Facts(self.study, levels | {self.factor.name: other}).allow(rule)
            for levels in self.combinations
            for other in self.factor.levels
        )

    def _filled(self, text: str) -> str:
        for name, wordings in self.factor.texts.items():
            text = text.replace(f"${{factor.{self.factor.name}.{name}}}", wordings[self.level])
        return text


def _parts_with_rules(study: Study, longest_quote: int) -> Iterator[_Part]:
    for placed in study.outline:
        page = placed.page
        if page.when:
            yield _Part(page_in_words(study, placed), page.when, placed.rules)
        for section in page.sections if isinstance(page, TextPage) else ():
            if section.when:
                yield _Part(
                    f"the passage {quoted(section.text, longest_quote)}",
                    section.when,
                    placed.rules,
                    "instructions to match",
                )
    for questionnaire in study.all_questionnaires:
        for item in questionnaire.items:
            if item.when:
                asking = study.page_asking.get(item.id)
                words = f"the {'item' if item.is_question else 'note'} {quoted(item.text, longest_quote)}"
                yield _Part(words, item.when, asking.rules if asking else (), "items to match")
    for task in study.tasks:
        if task.when:
            yield _Part(f"the task “{plain(task.title)}”", task.when)
        for message in task.messages:
            if message.when:
                yield _Part(f"the message {quoted(message.text, longest_quote)}", message.when, [task.when])

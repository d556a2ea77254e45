"""Writes a task's plan, and the scripted assistant's rules, from its reference.

The rules are those that an author would write: the assistant goes by a step's words, and falls back on
the values that the step had at first. It still never sees the reference while it runs.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from string import Formatter

from app.assistant.protocol import Brief, Turn
from app.assistant.scripted.assistant import ScriptedAssistant
from app.domain.plans.tree import Plan, Step
from app.domain.tasks.patterns import affordable
from app.domain.tasks.task import Call, Rule, Script
from app.usecases.simulation.forms.calls import type_of
from simulated_apis.service import Action

# Of one pattern that lists values. The values of a longer column are found by the words around them.
_LONGEST_LIST = 2_000
_LINE_START, _LINE_END = r"(?<![^\n])", r"(?![^\n])"
_ANY_WORDS = r"[^\n]{1,500}?"
_CODE = r"[^\s\d]{0,30}\d\S{0,30}"
_NUMBERS = (int, float, Decimal)
_BECOMES = r"(?:should be|must be|is|to|=)"


@dataclass(frozen=True)
class ScriptWriter:
    # Those on offer.
    actions: Mapping[str, Action]
    reference: Sequence[Call]
    today: date
    # By a parameter's name, the values that it is likely to be given, such as a table's keys.
    known: Mapping[str, Sequence[str]]

    def plan(self) -> Plan:
        """A step for each call: its card's sentence, with any other values beneath."""
        return Plan(steps=tuple(map(self._step, self.reference)))

    def script(self, plan: Plan) -> Script:
        """The rules for a plan, each of whose steps `intends` an action or none."""
        return Script(rules=self.rules(plan), patterns=self._safe_patterns)

    def suggestions(self, script: Script, plan: Plan) -> list[Call | None]:
        """What the scripted assistant suggests for each step, if nobody steps in."""
        assistant = ScriptedAssistant(script, makes_mistake=False)
        brief = Brief("", self.today, self.actions)
        return [assistant.predict(Turn(brief, plan, line)).call for line in plan.primaries]

    def _step(self, call: Call) -> Step:
        action = self.actions[call.action]
        shown = action.shown(call.arguments, self.today)
        said = {name for _, name, _, _ in Formatter().parse(action.says)}
        others = (f"{action.labels[name]}: {value}" for name, value in shown.items() if name not in said)
        details = tuple(Step(id=0, text=_one_line(text)) for text in others)
        return Step(id=0, text=_one_line(action.sentence(shown)), children=details, intends=call.action)

    def rules(self, plan: Plan) -> tuple[Rule, ...]:
        """One for each step's own words, and then one for each action, for steps that people reword."""
        left = list(self.reference)
        own = []
        for step in plan.steps:
            call = next((call for call in left if call.action == step.intends), None)
            if call:
                left.remove(call)
            if keyword := _keyword(step.text):
                own.append(
                    Rule(keywords=(keyword,), action=step.intends, arguments=call.arguments if call else {})
                )
        # Of two keywords that begin at the same place, the first in the list counts.
        by_length = sorted(own, key=lambda rule: -len(rule.keywords[0]))
        general = sorted(self._general_rules(), key=lambda rule: -len(rule.keywords[0]))
        return (*by_length, *general)

    def _general_rules(self) -> Iterator[Rule]:
        openings = {name: _opening(action) for name, action in self.actions.items()}
        verbs = {name: opening.partition(" ")[0] for name, opening in openings.items()}
        for name, action in self.actions.items():
            keywords = [action.title.lower()]
            for words in (openings, verbs):
                if words[name] and list(words.values()).count(words[name]) == 1:
                    keywords.append(words[name])
            usual = next((call.arguments for call in self.reference if call.action == name), {})
            yield Rule(keywords=tuple(dict.fromkeys(keywords)), action=name, arguments=usual)

    @cached_property
    def _safe_patterns(self) -> tuple[str, ...]:
        """The patterns, without any that would misread a step that says just what the reference does."""
        plan = self.plan()
        rules = self.rules(plan)
        kept: tuple[str, ...] = ()
        misread = self._misread(Script(rules=rules), plan)
        for pattern in affordable(dict.fromkeys(self._patterns())):
            now = self._misread(Script.model_construct(rules=rules, patterns=(*kept, pattern)), plan)
            if now <= misread:
                kept, misread = (*kept, pattern), now
        return kept

    def _misread(self, script: Script, plan: Plan) -> set[int]:
        pairs = enumerate(zip(self.suggestions(script, plan), self.reference, strict=True))
        return {index for index, (made, right) in pairs if self._meaning(made) != self._meaning(right)}

    def _meaning(self, call: Call | None) -> object:
        return call and (call.action, self.actions[call.action].shown(call.arguments, self.today))

    def _patterns(self) -> Iterator[str]:
        for action in self.actions.values():
            yield from self._sentence_pattern(action)
            for name, label in action.labels.items():
                yield rf"{_LINE_START}{_literal(label)}: (?P<{name}>{_ANY_WORDS}){_LINE_END}"
        for action in self.actions.values():
            for name, label in action.labels.items():
                known = _one_of([*action.options[name], *self.known.get(name, ())])
                if type_of(action, name) in _NUMBERS:
                    yield rf"\b{_literal(label)}:? (?:{_BECOMES} |of )?(?P<{name}>-?\d+(?:[.,]\d+){{0,4}})"
                elif known:
                    yield rf"(?<![\w-])(?P<{name}>{known})(?![\w-])"
                else:
                    words = rf'["“]?(?P<{name}>{_ANY_WORDS})["”]?[.!]?'
                    yield rf"\b{_literal(label)} {_BECOMES} {words}{_LINE_END}"

    def _sentence_pattern(self, action: Action) -> Iterator[str]:
        """A pattern that reads the values back out of the card's sentence, if it has any."""
        pattern, named = "", set()
        for words, name, _, _ in Formatter().parse(_one_line(action.says)):
            pattern += _literal(words)
            if name:
                pattern += _ANY_WORDS if name in named else f"(?P<{name}>{self._shape(action, name)})"
                named.add(name)
        if named and _opening(action):
            yield f"{_LINE_START}{pattern}{_LINE_END}"

    def _shape(self, action: Action, name: str) -> str:
        """What a value looks like, so that “the cheaper one” in a plan is not taken for a number or a key."""
        keys = self.known.get(name, ())
        if type_of(action, name) in _NUMBERS:
            return r"[^\n]{0,4}?\d[^\n]{0,30}?"
        if keys and all(re.fullmatch(_CODE, key) for key in keys):
            return _CODE
        return _ANY_WORDS


def _one_of(values: Iterable[str]) -> str:
    """A pattern for any of the values, or "" if they are too many. A number or a “no” could mean anything."""
    telling = {value for value in values if not re.fullmatch(r".|[\d\W]+|yes|no", value, re.IGNORECASE)}
    pattern = "|".join(map(_literal, sorted(telling, key=lambda value: (-len(value), value))))
    return pattern if len(pattern) <= _LONGEST_LIST else ""


def _opening(action: Action) -> str:
    """The words with which its sentence begins."""
    return _keyword(action.says.partition("{")[0]).lower()


def _keyword(text: str) -> str:
    """A keyword is found only between the edges of words, so it has no sign at either end."""
    return re.sub(r"^\W+|\W+$", "", _one_line(text))


def _literal(text: str) -> str:
    return re.escape(re.sub(r"\s+", " ", text)).replace("\\ ", " ")


def _one_line(text: str) -> str:
    return " ".join(text.split())

"""The keyless assistant: it matches a task's keywords and patterns. It is no language parser."""

import re
from collections import ChainMap
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from typing import cast

from app.assistant.protocol import (
    ActionRequest,
    AssistantRequest,
    CandidatesRequest,
    FreeActionRequest,
    Reply,
    Turn,
)
from app.assistant.scripted.keywords import is_negated, mentions, topic
from app.assistant.scripted.values import find_values, says_more
from app.domain.plans.tree import Line
from app.domain.tasks.task import Call, Rule, Script
from app.domain.trial.attempts import Attempt, Prediction
from app.domain.values import Arguments
from simulated_apis.service import Action

_RETRY = re.compile(
    r"\b(try|do|run)( it| that| this)? (again|once more|one more time)\b|\bretry\b|^again\b", re.IGNORECASE
)
_UNSURE = "I am not sure what you would like changed, so I changed nothing."


@dataclass(frozen=True)
class ScriptedAssistant:
    script: Script
    makes_mistake: bool

    def answer(self, request: AssistantRequest[Reply]) -> Reply:
        match request:
            case ActionRequest(turn):
                return cast(Reply, self.predict(turn))
            case FreeActionRequest(turn):
                return cast(Reply, self._predict_next_step(turn))
            case CandidatesRequest(turn, count):
                return cast(Reply, self._candidates(turn, count))
        raise TypeError(f"The scripted assistant takes no {type(request).__name__}.")

    def _candidates(self, turn: Turn, count: int) -> list[Prediction]:
        first, rule = self.predict(turn), self._rule(turn)
        if not (rule and first.call):
            return [first]
        others = (first.call.but(arguments=first.call.arguments | each) for each in rule.alternatives)
        return [first, *(first.but(call=call) for call in others)][:count]

    def _predict_next_step(self, turn: Turn) -> Prediction | None:
        """It follows the plan all the same."""
        lines = turn.plan.primaries[turn.line.path[0] :]
        return self.predict(replace(turn, line=lines[0])) if lines else None

    def predict(self, turn: Turn) -> Prediction:
        rule = self._rule(turn)
        if rule is None:
            return Prediction(kind="unmatched", reason="I could not match this step to any of my actions.")
        if rule.action is None:
            return Prediction(kind="none", reason="This step needs no action.")
        sources: list[Arguments] = []
        for attempt in reversed(turn.rejected):
            values = self._from_feedback(turn, attempt, rule.action)
            if values is None and attempt is turn.rejected[-1]:
                return attempt.prediction.but(reason=_UNSURE)
            specified = _specified(attempt)
            sources += [
                values or {},
                specified.arguments if specified and specified.action == rule.action else {},
            ]
        about_it, about_others = self._from_step(turn, rule.action)
        results = [each.outcome.text for each in reversed(turn.done) if each.outcome]
        remembered = [_earliest(self.script.remember, text) for text in results]
        chosen = ChainMap(*sources, about_it, *remembered, rule.arguments, about_others)
        names = turn.brief.actions[rule.action].labels
        arguments = {name: chosen[name] for name in names if chosen.get(name) is not None}
        return Prediction(kind="action", call=Call(action=rule.action, arguments=arguments))

    def _rules(self, turn: Turn) -> list[Rule]:
        """The mistake goes first, unless the step or some feedback warns against it."""
        mistake = self.script.mistake
        texts = [_text(turn.line), *(_comment(each)[0] for each in turn.rejected)]
        if self.makes_mistake and mistake and not any(any(mentions(mistake.unless, text)) for text in texts):
            return [mistake, *self.script.rules]
        return list(self.script.rules)

    def _rule(self, turn: Turn) -> Rule | None:
        """The latest feedback outranks earlier feedback, and all of it outranks the step."""
        rules = self._rules(turn)
        if turn.required_action:
            declared = [rule for rule in rules if rule.action == turn.required_action]
            return topic(declared, _text(turn.line))[0] or self._usual_rule(turn.required_action)
        for attempt in reversed(turn.rejected):
            if rule := _feedback_topic(rules, attempt)[0]:
                return rule
            if specified := _specified(attempt):
                return self._usual_rule(specified.action)
        return topic(rules, _text(turn.line))[0]

    def _usual_rule(self, action: str) -> Rule:
        bare = Rule(keywords=(action,), action=action)
        return next((rule for rule in self.script.rules if rule.action == action), bare)

    def _from_step(self, turn: Turn, action: str) -> tuple[Arguments, Arguments]:
        """The values that the step gives for this action, and those that may be meant for another."""
        rules = self._rules(turn)
        parts = [topic(rules, part) for part in (turn.line.step.text, *map(_text, turn.line.children))]
        leading = topic(rules, _text(turn.line))[0]
        is_its_step = leading is None or leading.action == action
        own: list[str] = []
        others: list[str] = []
        for rule, text in parts:
            is_own = rule.action == action if rule else is_its_step
            (own if is_own else others).append(text)
        if is_its_step:
            own, others = own + others, []
        patterns = self.script.patterns
        return _earliest(patterns, "\n".join(own)), _earliest(patterns, "\n".join(others))

    def _from_feedback(self, turn: Turn, attempt: Attempt, action: str) -> Arguments | None:
        """The values that feedback gives for an action, or None if it cannot be read for sure."""
        rule, text = _feedback_topic(self._rules(turn), attempt)
        criticised = attempt.prediction.call or Call(action=action)
        if attempt is not turn.rejected[-1] and (rule.action if rule else criticised.action) != action:
            return {}
        found, declared, today = (
            find_values(self.script.patterns, text),
            turn.brief.actions[action],
            turn.brief.today,
        )
        if says_more(text, found, _familiar(turn, attempt)):
            return None
        before = declared.read(criticised.arguments, today)[0] if criticised.action == action else {}
        values: Arguments = {}
        for name in declared.labels:
            given = [each.value for each in found if each.name == name and not each.ruled_out]
            meanings = [declared.read({name: value}, today)[0].get(name) for value in given]
            # Feedback that names the criticised value and another means the other.
            new = [meaning for meaning in meanings if meaning != before.get(name)] or meanings
            if None in meanings or any(meaning != new[0] for meaning in new):
                return None
            if given:
                values[name] = given[meanings.index(new[0])]
        others = criticised.arguments if criticised.action == action else self._usual_rule(action).arguments
        return None if _clashes(declared, values, others, today) else values


def _clashes(action: Action, values: Arguments, others: Arguments, today: date) -> bool:
    """Whether new values contradict the rest of a call, or repeat it, as in buying dollars with dollars."""
    read, reasons = action.read(others | values, today)
    kept = [value for name, value in read.items() if name not in values and isinstance(value, str)]
    return any(name in reasons or read[name] in kept for name in values)


def _text(line: Line) -> str:
    return "\n".join(each.step.text for each in line.walk())


def _specified(attempt: Attempt) -> Call | None:
    return attempt.prediction.call if attempt.source == "participant" else None


def _comment(attempt: Attempt) -> tuple[str, bool]:
    """The feedback without any “try again”, and whether it had one."""
    text = attempt.comment.replace("\u2019", "'")
    rest = _RETRY.sub(lambda retry: retry[0] if is_negated(text, retry.start()) else "", text)
    return rest, rest != text


def _feedback_topic(rules: list[Rule], attempt: Attempt) -> tuple[Rule | None, str]:
    """Whoever says “nothing happened, try again” does not want the step left without an action."""
    text, retries = _comment(attempt)
    return topic([rule for rule in rules if rule.action or not retries], text)


def _familiar(turn: Turn, criticised: Attempt) -> str:
    """All that feedback may quote without asking for something new."""
    call = criticised.prediction.call
    results = [each.outcome.text for each in (*turn.done, criticised) if each.outcome]
    return "\n".join([turn.brief.request, _text(turn.line), *results, str(call.arguments if call else "")])


def _earliest(patterns: Iterable[str], text: str) -> Arguments:
    return {each.name: each.value for each in reversed(find_values(patterns, text)) if not each.ruled_out}

"""The keyless assistant: it matches a task's keywords and patterns. It is no language parser."""

from collections import ChainMap
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import cast

from app.assistant.protocol import (
    ActionRequest,
    AskingRequest,
    AssistantRequest,
    CandidatesRequest,
    ChatMoveRequest,
    FreeActionRequest,
    Question,
    Reply,
    Turn,
)
from app.assistant.scripted.chat import ScriptedChat
from app.assistant.scripted.keywords import RETRY, Topic, is_negated, mentions, topic
from app.assistant.scripted.matching import Matcher
from app.assistant.scripted.questions import next_question, values_told
from app.assistant.scripted.values import FoundValue, find_values, says_more
from app.domain.plans.tree import Line, Plan
from app.domain.tasks.task import Call, Rule, Script
from app.domain.trial.attempts import Attempt
from app.domain.trial.predictions import Prediction
from app.domain.trial.state import NO_PLAN
from app.domain.values import Arguments
from simulated_apis.service import Action


@dataclass(frozen=True)
class ScriptedAssistant:
    """One is made for each turn, and its patterns share that turn's time."""

    script: Script
    makes_mistake: bool
    # What it goes by in a chat, where the trial has no plan.
    unseen_plan: Plan = NO_PLAN

    @cached_property
    def _patterns(self) -> Matcher:
        return Matcher(self.script.patterns)

    @cached_property
    def _remember(self) -> Matcher:
        return Matcher(self.script.remember)

    def answer(self, request: AssistantRequest[Reply]) -> Reply:
        match request:
            case ActionRequest(turn):
                return cast(Reply, self.predict(turn))
            case FreeActionRequest(turn):
                return cast(Reply, self._predict_next_step(turn))
            case CandidatesRequest(turn, count):
                return cast(Reply, self._candidates(turn, count))
            case AskingRequest(usual):
                return cast(Reply, self._question(usual) or self.answer(usual))
            case ChatMoveRequest():
                rules = list(self.script.rules)
                chat = ScriptedChat(request, self.unseen_plan, rules, self._patterns, self)
                return cast(Reply, chat.move())
        raise TypeError(f"The scripted assistant takes no {type(request).__name__}.")

    def predict(self, turn: Turn) -> Prediction:
        """The action for a step, by the rule that its text or the feedback on it asks for."""
        rule = self._rule(turn)
        if rule is None:
            return Prediction(kind="unmatched", code="no_rule_fits")
        if rule.action is None:
            return Prediction(kind="none", code="no_action_needed")
        from_participant = self._from_participant(turn, rule.action)
        if from_participant is None:
            return turn.rejected[-1].prediction.but(code="feedback_unclear")
        for_this_action, for_others = self._from_step(turn, rule.action)
        # Each parameter takes its value from the first of these that has one.
        values = ChainMap(*from_participant, for_this_action, *self._learnt(turn), rule.arguments, for_others)
        parameters = turn.brief.actions[rule.action].labels
        arguments = {name: values[name] for name in parameters if values.get(name) is not None}
        return Prediction(kind="action", call=Call(action=rule.action, arguments=arguments))

    def _predict_next_step(self, turn: Turn) -> Prediction | None:
        """Asked to act freely, it follows the plan all the same. A free action's number picks the step."""
        planned = _at_planned_step(turn)
        return self.predict(planned) if planned else None

    def _learnt(self, turn: Turn) -> list[Arguments]:
        """The values in earlier results, the latest first, and then those that the participant has told."""
        results = [attempt.outcome.text for attempt in reversed(turn.done) if attempt.outcome]
        remembered = [_earliest_values(self._remember, result) for result in results]
        return [*remembered, values_told(self.script.questions, self._patterns, turn.brief)]

    def _question(self, usual: AssistantRequest[Reply]) -> Question | None:
        """What the script asks before the step's action, if it would otherwise fall back on a default."""
        assert isinstance(usual, ActionRequest | FreeActionRequest | CandidatesRequest)
        turn = _at_planned_step(usual.turn) if isinstance(usual, FreeActionRequest) else usual.turn
        rule = self._rule(turn) if turn else None
        if not (turn and rule and rule.action):
            return None
        from_participant = self._from_participant(turn, rule.action) or []
        known = ChainMap(*from_participant, self._from_step(turn, rule.action)[0], *self._learnt(turn))
        return next_question(self.script.questions, rule.action, known, turn.brief.messages)

    def _candidates(self, turn: Turn, count: int) -> list[Prediction]:
        """The usual prediction, and then the same with each of its rule's alternatives."""
        usual = self.predict(turn)
        rule = self._rule(turn)
        candidates = [usual]
        if rule and usual.call:
            for alternative in rule.alternatives:
                call = usual.call.but(arguments=usual.call.arguments | alternative)
                candidates.append(usual.but(call=call))
        return candidates[:count]

    def _rules(self, turn: Turn) -> list[Rule]:
        """The rules in force. The mistake goes first, unless the step or some feedback warns against it."""
        mistake = self.script.mistake
        if self.makes_mistake and mistake:
            texts = [_text(turn.line), *map(_feedback, turn.rejected)]
            if not any(any(mentions(mistake.unless, text)) for text in texts):
                return [mistake, *self.script.rules]
        return list(self.script.rules)

    def _rule(self, turn: Turn) -> Rule | None:
        """The rule to follow. The latest feedback outranks earlier feedback, and all of it the step."""
        rules = self._rules(turn)
        if turn.required_action:
            allowed = [rule for rule in rules if rule.action == turn.required_action]
            return topic(allowed, _text(turn.line)).rule or self._usual_rule(turn.required_action)
        for attempt in reversed(turn.rejected):
            if rule := _feedback_topic(rules, attempt).rule:
                return rule
            if specified := _specified(attempt):
                return self._usual_rule(specified.action)
        return topic(rules, _text(turn.line)).rule

    def _usual_rule(self, action: str) -> Rule:
        """The script's first rule for an action, or else one with no arguments."""
        bare = Rule(keywords=(action,), action=action)
        return next((rule for rule in self.script.rules if rule.action == action), bare)

    def _from_step(self, turn: Turn, action: str) -> tuple[Arguments, Arguments]:
        """The values that the step gives for this action, and those that may be meant for another."""
        rules = self._rules(turn)
        steps_rule = topic(rules, _text(turn.line)).rule
        step_is_about_it = steps_rule is None or steps_rule.action == action
        about_it = []
        about_others = []
        for text in (turn.line.step.text, *map(_text, turn.line.children)):
            part = topic(rules, text)
            part_is_about_it = part.rule.action == action if part.rule else step_is_about_it
            if part_is_about_it:
                about_it.append(part.text)
            else:
                about_others.append(part.text)
        if step_is_about_it:
            return self._values_in(about_it + about_others), {}
        return self._values_in(about_it), self._values_in(about_others)

    def _values_in(self, lines: list[str]) -> Arguments:
        return _earliest_values(self._patterns, "\n".join(lines))

    def _from_participant(self, turn: Turn, action: str) -> list[Arguments] | None:
        """The values that the participant gave for an action, in feedback or in a call, the latest first.

        None if their latest feedback cannot be read for sure.
        """
        given = []
        for attempt in reversed(turn.rejected):
            values = self._from_feedback(turn, attempt, action)
            if values is None and attempt is turn.rejected[-1]:
                return None
            if values:
                given.append(values)
            specified = _specified(attempt)
            if specified and specified.action == action:
                given.append(specified.arguments)
        return given

    def _from_feedback(self, turn: Turn, attempt: Attempt, action: str) -> Arguments | None:
        """The values that the feedback on one attempt gives for an action, or None if it is unclear."""
        rule, text = _feedback_topic(self._rules(turn), attempt)
        criticised = attempt.prediction.call or Call(action=action)
        is_about = rule.action if rule else criticised.action
        if is_about != action and attempt is not turn.rejected[-1]:
            # Earlier feedback holds only for the action that it was about.
            return {}
        found = find_values(self._patterns, text)
        if says_more(text, found, _familiar(turn, attempt)):
            return None
        declared = turn.brief.actions[action]
        today = turn.brief.today
        if criticised.action == action:
            rest_of_call = criticised.arguments
            before, _ = declared.read(criticised.arguments, today)
        else:
            rest_of_call = self._usual_rule(action).arguments
            before = {}
        values = _new_values(declared, found, before, today)
        if values is None or _clashes(declared, values, rest_of_call, today):
            return None
        return values


def _at_planned_step(turn: Turn) -> Turn | None:
    """A free action's turn, at the step of the plan that has its number."""
    steps_left = turn.plan.primaries[turn.line.path[0] :]
    return replace(turn, line=steps_left[0]) if steps_left else None


def _new_values(action: Action, found: list[FoundValue], before: Arguments, today: date) -> Arguments | None:
    """One value for each parameter that feedback names. None if one is unreadable, or if two compete."""
    values: Arguments = {}
    for name in action.labels:
        spellings = [value.value for value in found if value.name == name and not value.ruled_out]
        if not spellings:
            continue
        meanings = [action.read({name: spelling}, today)[0].get(name) for spelling in spellings]
        # Feedback that names the criticised value and another means the other.
        changed = [meaning for meaning in meanings if meaning != before.get(name)]
        meant = changed or meanings
        if None in meanings or any(meaning != meant[0] for meaning in meant):
            return None
        values[name] = spellings[meanings.index(meant[0])]
    return values


def _clashes(action: Action, values: Arguments, others: Arguments, today: date) -> bool:
    """Whether new values contradict the rest of a call, or repeat it, as in buying dollars with dollars."""
    read, reasons = action.read(others | values, today)
    kept = [value for name, value in read.items() if name not in values and isinstance(value, str)]
    return any(name in reasons or read[name] in kept for name in values)


def _text(line: Line) -> str:
    """The text of a step and all beneath it, without their numbers."""
    return "\n".join(part.step.text for part in line.walk())


def _specified(attempt: Attempt) -> Call | None:
    """The attempt's call, if the participant made it themselves."""
    return attempt.prediction.call if attempt.source == "participant" else None


def _comment(attempt: Attempt) -> str:
    return attempt.comment.replace("\u2019", "'")


def _feedback(attempt: Attempt) -> str:
    """The comment on an attempt, without any “try again”."""
    comment = _comment(attempt)
    return RETRY.sub(lambda retry: retry[0] if is_negated(comment, retry.start()) else "", comment)


def _feedback_topic(rules: list[Rule], attempt: Attempt) -> Topic:
    feedback = _feedback(attempt)
    asks_to_retry = feedback != _comment(attempt)
    if asks_to_retry:
        # Whoever says “nothing happened, try again” does not want the step left without an action.
        rules = [rule for rule in rules if rule.action]
    return topic(rules, feedback)


def _familiar(turn: Turn, criticised: Attempt) -> str:
    """All that feedback may quote without asking for something new."""
    call = criticised.prediction.call
    results = [attempt.outcome.text for attempt in (*turn.done, criticised) if attempt.outcome]
    return "\n".join([turn.brief.request, _text(turn.line), *results, str(call.arguments if call else "")])


def _earliest_values(patterns: Matcher, text: str) -> Arguments:
    """For each parameter, the first value in a text that is not ruled out."""
    values: Arguments = {}
    for found in find_values(patterns, text):
        if not found.ruled_out:
            values.setdefault(found.name, found.value)
    return values

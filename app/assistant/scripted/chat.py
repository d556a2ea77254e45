"""The scripted assistant's side of a chat. It only stands in for a model.

It goes through the task's fixed plan, which nobody sees, and then does what later messages name.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from app.assistant.protocol import (
    ActionRequest,
    AskingRequest,
    Assistant,
    ChatMoveRequest,
    ChatReply,
    Question,
    Turn,
    meaning,
)
from app.assistant.scripted.keywords import RETRY, topic
from app.assistant.scripted.matching import Matcher
from app.assistant.scripted.values import find_values
from app.domain.plans.tree import Line, Plan, Step
from app.domain.tasks.task import Rule
from app.domain.trial.attempts import Attempt
from app.domain.trial.features.chat.state import CHAT, REQUEST, StockReply
from app.domain.trial.messages import Message
from app.domain.trial.predictions import Prediction

MOST_SENTENCES = 10
_BREAK = re.compile(r"(?<=[.!?;])\s+(?![a-z\d])|\n|(?<=[。\uff01\uff1f])|,? (?:and )?then ")
_ENQUIRY = re.compile(r"(did|have|has|is|are|was|were|why|how)\b.*\?$", re.IGNORECASE)
_CONTENT = re.compile(
    r"\W*(thanks?|ok(ay)?|good|great|fine|perfect|looks good|danke|gracias)\b|\W*(谢谢|好的)", re.IGNORECASE
)
_LONG_WORD = re.compile(r"\w{5,}")


@dataclass(frozen=True)
class _Job:
    """One action to take: for a step, or for words that correct an earlier attempt at it."""

    line: Line
    corrected: tuple[Attempt, ...] = ()


@dataclass(frozen=True)
class ScriptedChat:
    """One move in a chat. It keeps nothing, and works out from the request where it stands."""

    request: ChatMoveRequest
    plan: Plan
    rules: list[Rule]
    patterns: Matcher
    # The scripted assistant, which works out each action.
    assistant: Assistant

    def move(self) -> Prediction | Question | ChatReply:
        if not self._has_begun:
            return ChatReply(code="what_to_do")
        left = self._jobs[_steps_in(self._this_turn) :]
        if not left:
            return ChatReply(code=self._closing_words)
        if self.request.must_reply:
            return ChatReply(code="more_to_do")
        asked = _request_for(left[0], self.request.turn)
        return (
            self.assistant.answer(AskingRequest(asked))
            if self.request.may_ask
            else self.assistant.answer(asked)
        )

    @cached_property
    def _messages(self) -> list[Message]:
        messages = self.request.turn.brief.messages
        return [message for message in messages if _is_the_participants_turn(message)]

    @cached_property
    def _earlier(self) -> list[Attempt]:
        """The attempts before the latest message."""
        return [attempt for attempt in self.request.attempts[: self._messages[-1].after] if not attempt.void]

    @cached_property
    def _this_turn(self) -> list[Attempt]:
        """The attempts since then, without those of the step under way."""
        since, step = self.request.attempts[self._messages[-1].after :], self.request.turn.line.step.id
        return [attempt for attempt in since if not (attempt.void or attempt.by_hand or attempt.step == step)]

    @property
    def _has_begun(self) -> bool:
        """Whether they have written something that has to do with the task."""
        return bool(self._earlier) or any(map(self._is_about_the_task, self._messages))

    def _is_about_the_task(self, message: Message) -> bool:
        if message.author == "researcher" or topic(self.rules, message.text).rule:
            return True
        return not _long_words(message.text).isdisjoint(_long_words(self.plan.text))

    @cached_property
    def _jobs(self) -> list[_Job]:
        """This turn's work: the rest of the plan, and then what the message asks for."""
        planned = [_Job(line) for line in self.plan.primaries if self._action_for(line.text)]
        if planned and not self._earlier:
            return planned
        jobs = planned[_steps_in(self._earlier) :] + [job for job in self._asked if not self._hindrance(job)]
        # The rest of the plan may depend on an action that they stopped, so that comes first.
        return sorted(jobs, key=lambda job: not any(one.fate == "skipped" for one in job.corrected))

    @cached_property
    def _asked(self) -> list[_Job]:
        """An action for each sentence of the latest message that names one, or gives a value for one."""
        text = self._messages[-1].text.replace("\u2019", "'")
        sentences = [part.strip() for part in _BREAK.split(text) if not _ENQUIRY.match(part.strip())]
        jobs = [job for sentence in sentences[:MOST_SENTENCES] if (job := self._job_for(sentence))]
        if not jobs and RETRY.search(text):
            return [self._correction(attempt, "") for attempt in self._failed]
        return jobs

    def _job_for(self, sentence: str) -> _Job | None:
        suggested = [attempt for attempt in reversed(self._earlier) if attempt.action]
        if action := self._action_for(sentence):
            meant = [attempt for attempt in suggested if attempt.action == action]
            if not meant:
                return _Job(Line((0,), Step(id=0, text=sentence)))
        else:
            named = {value.name for value in find_values(self.patterns, sentence) if not value.ruled_out}
            meant = [attempt for attempt in suggested if named & self._parameters(attempt)]
        return self._correction(meant[0], sentence) if meant else None

    def _correction(self, attempt: Attempt, words: str) -> _Job:
        """The attempt's call once more, with the words as feedback on it."""
        # The script takes the values of a participant's call as given, and those in their words over them.
        corrected = attempt.but(source="participant", comment=words)
        return _Job(Line((0,), Step(id=0, text="")), (corrected,))

    def _hindrance(self, job: _Job) -> StockReply | None:
        """Why it leaves a job undone, if it does. It never makes the same change twice in a row."""
        brief = self.request.turn.brief
        done = [attempt for attempt in self._earlier if attempt.scored]
        prediction = self.assistant.answer(
            _request_for(job, replace(self.request.turn, done=done, rejected=()))
        )
        if prediction.code or not prediction.call:
            return "unclear"
        changes = [attempt for attempt in done if _worked(attempt) and self._writes(attempt)]
        wanted = meaning(prediction, brief.actions, brief.today)
        if changes and meaning(changes[-1].prediction, brief.actions, brief.today) == wanted:
            return "already_done"
        return None

    @property
    def _failed(self) -> list[Attempt]:
        """The calls that the service turned down, unless the same call has worked since."""
        failed: list[Attempt] = []
        for attempt in self._earlier:
            if attempt.scored and attempt.outcome:
                failed = [other for other in failed if other.prediction.call != attempt.prediction.call]
                if not _worked(attempt):
                    failed.append(attempt)
        return failed

    @property
    def _closing_words(self) -> StockReply:
        if any(attempt.scored and not _worked(attempt) for attempt in self._this_turn):
            return "some_failed"
        if self._jobs:
            return "done"
        if self._asked:
            return self._hindrance(self._asked[0]) or "unclear"
        return "welcome" if _CONTENT.match(self._messages[-1].text) else "unclear"

    def _action_for(self, text: str) -> str | None:
        rule = topic(self.rules, text).rule
        return rule.action if rule else None

    def _parameters(self, attempt: Attempt) -> set[str]:
        return set(self.request.turn.brief.actions[attempt.action or ""].labels)

    def _writes(self, attempt: Attempt) -> bool:
        return self.request.turn.brief.actions[attempt.action or ""].writes


def _request_for(job: _Job, turn: Turn) -> ActionRequest:
    return ActionRequest(replace(turn, line=job.line, rejected=[*job.corrected, *turn.rejected]))


def _is_the_participants_turn(message: Message) -> bool:
    return message.sender == "participant" and message.occasion in (REQUEST, CHAT)


def _steps_in(attempts: Sequence[Attempt]) -> int:
    return len({attempt.step for attempt in attempts if not attempt.by_hand})


def _worked(attempt: Attempt) -> bool:
    return attempt.outcome is not None and attempt.outcome.status == "ok"


def _long_words(text: str) -> set[str]:
    return set(_LONG_WORD.findall(text.casefold()))

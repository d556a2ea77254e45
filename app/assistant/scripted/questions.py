"""Which of a script's questions is due, and which values the participant has given for them."""

from collections.abc import Collection, Sequence

from app.assistant.protocol import Brief, Question
from app.assistant.scripted.matching import Matcher
from app.assistant.scripted.values import FoundValue, find_values, says_more
from app.domain.tasks.task import ScriptedQuestion
from app.domain.trial.features.asking import ANSWER, QUESTION
from app.domain.trial.messages import Message
from app.domain.values import Arguments


def next_question(
    questions: Sequence[ScriptedQuestion], action: str, known: Collection[str], messages: Sequence[Message]
) -> Question | None:
    """The first question about a value of this action that is not known. None comes twice."""
    asked = {message.text for message in messages if message.occasion == QUESTION}
    answered = {question for question, _ in _said_by_participant(messages)}
    for question in questions:
        if question.action != action or all(name in known for name in question.about):
            continue
        if question.text not in asked:
            return Question(question.text)
        if question.again and question.again not in asked and question.text in answered:
            return Question(question.again)
    return None


def values_told(questions: Sequence[ScriptedQuestion], patterns: Matcher, brief: Brief) -> Arguments:
    """The latest clear value, in all that the participant has written, of each parameter asked about."""
    told: Arguments = {}
    if not questions:
        return told
    for asked, text in _said_by_participant(brief.messages):
        found = find_values(patterns, text)
        if says_more(text, found, familiar=f"{brief.request}\n{asked}"):
            continue
        wanted = {name for one in questions if asked in (one.text, one.again) for name in one.about}
        meant = _as_meant(found, wanted)
        for question in questions:
            told |= _clear_values(question, meant, brief)
    return told


def _said_by_participant(messages: Sequence[Message]) -> list[tuple[str, str]]:
    """Each of their messages, after the question that it answers. That is empty for any other message."""
    said, question = [], ""
    for message in messages:
        if message.occasion == QUESTION:
            question = message.text
        elif message.author == "participant":
            said.append((question if message.occasion == ANSWER else "", message.text))
    return said


def _as_meant(found: list[FoundValue], wanted: Collection[str]) -> list[FoundValue]:
    """The values that stand. Words that several patterns find, such as a bare 6, mean what was asked for."""
    taken = {value.span for value in found if value.name in wanted}
    return [
        value for value in found if not value.ruled_out and (value.name in wanted or value.span not in taken)
    ]


def _clear_values(question: ScriptedQuestion, found: list[FoundValue], brief: Brief) -> Arguments:
    """Those of a question's values that the service can read, and that have no rival."""
    action = brief.actions[question.action]
    values: Arguments = {}
    for name in question.about:
        spellings = [value.value for value in found if value.name == name]
        meanings = [action.read({name: spelling}, brief.today)[0].get(name) for spelling in spellings]
        if meanings and all(meaning is not None and meaning == meanings[0] for meaning in meanings):
            values[name] = spellings[0]
    return values

"""Takes a model's thoughts out of its reply, in whichever tags its family writes them."""

import re
from collections.abc import Iterator

from app.domain.base import Refused

_THOUGHT = (
    r"(?:\w{1,20}:)?(?:think(?:ing)?|thoughts?(?:_process)?|reason(?:ing)?|reflection|analysis"
    r"|scratch_?pad|inner_monologue)"
)
_ANSWER = r"(?:(?:final_)?answer|response|output|solution|plan)"
# A tag opens a thought, closes one, opens the answer, or else closes the answer.
_TAG = re.compile(
    rf"(?P<opens><{_THOUGHT}(?: [^<>\n]{{0,100}})?>|\[think\]|◁think▷|<\|(?:begin_of_|start_)?{_THOUGHT}\|>"
    r"|<\|channel\|?>(?:analysis|thought)|^here is my thought process:|^thinking\.\.\.$)"
    rf"|(?P<closes></{_THOUGHT} ?>|\[/think\]|◁/think▷|<\|(?:end_of_|end_|/){_THOUGHT}\|>|<channel\|>"
    r"|<\|channel\|>final<\|message\|>|^here is my response:|^\.\.\.done thinking\.)"
    rf"|(?P<opens_answer><{_ANSWER}>|<\|(?:begin_of_|start_){_ANSWER}\|>)"
    rf"|</{_ANSWER}>|<\|(?:end_of_|end_){_ANSWER}\|>|<\|(?:return|end)\|>",
    re.IGNORECASE | re.MULTILINE,
)
_FENCED_THOUGHT = re.compile(rf"^```{_THOUGHT}[ \r]*\n(?:(?!```).*\n)*+```", re.IGNORECASE | re.MULTILINE)
_ELEMENT_NAME = re.compile(r"</?([\w:]+)")
_STEP_MARKER = re.compile(r"[ \t#*>]{0,40}(?:[-*+•] |(?:\w{1,12} )?\d{1,3}[.):])")
_AFTER_A_WORD = re.compile(r"""(?<=[\w,] )|(?<=["'`(“])""")
_REST_OF_A_SENTENCE = re.compile(r"""["'`”),.]| [a-z]""")
_LINE_END = re.compile(r"[ \r]{0,10}(?:\n|$)")
_PRIMARY_NUMBER = re.compile(r"^ ?(?:#{1,6} )?(?:\*\*)?(?:[Ss]tep )?(\d{1,3})[.):](?!\d)", re.MULTILINE)
_JSON_OBJECT = re.compile(r'\{\s*"')
# How many characters after a tag are searched for the start of an answer.
_LOOK_AHEAD = 300


def without_thoughts(reply: str) -> str:
    """The answer alone. Thoughts that never end are refused, since nothing tells them from an answer."""
    text = _FENCED_THOUGHT.sub("", reply)
    kept: list[str] = []
    open_thoughts: list[str] = []
    position = 0
    # Where an answer begins within a thought that is still open.
    answer_start = None
    lacks_opening_tag = False
    for tag in _marking_tags(text):
        if not open_thoughts:
            kept.append(text[position : tag.start()])
        position = tag.end()
        if tag["opens"]:
            # Some chat templates open the thought, and then the model opens it again.
            if open_thoughts[-1:] != [tag[0]]:
                open_thoughts.append(tag[0])
        elif tag["closes"] and open_thoughts:
            open_thoughts.pop()
            answer_start = None
        elif tag["closes"]:
            # Some servers write the opening tag themselves, and leave it out of the reply.
            kept = []
            lacks_opening_tag = True
        elif not open_thoughts:
            kept.append("\n")
        elif tag["opens_answer"]:
            answer_start = tag.end()

    if open_thoughts:
        if answer_start is None:
            raise Refused("The text has thoughts that never end, so its answer cannot be told from them.")
        return _without_tags(text, answer_start)
    answer = "".join(kept) + text[position:]
    if lacks_opening_tag and _begins_amid_steps(answer):
        raise Refused("A thought ends in the middle of the steps, so the plan cannot be told from it.")
    return answer


def end_of_thoughts(reply: str) -> int:
    """Where the last thought is closed, or 0."""
    return max((tag.end() for tag in _marking_tags(reply) if tag["closes"]), default=0)


def _begins_amid_steps(answer: str) -> bool:
    number = _first_step_number(answer)
    return number is not None and number > 1 and not _JSON_OBJECT.search(answer)


def _without_tags(text: str, start: int) -> str:
    """The text from `start` on, with a line break in place of each tag."""
    pieces = []
    for tag in _marking_tags(text):
        if tag.start() >= start:
            pieces.append(text[start : tag.start()])
            start = tag.end()
    return "\n".join([*pieces, text[start:]])


def _marking_tags(text: str) -> Iterator[re.Match[str]]:
    """The tags that mark something, unlike those that a sentence mentions: “Insert the <reason>”."""
    tags = list(_all_tags(text))
    # This tag is the commonest by far, so it counts wherever it stands, unless a step plainly mentions it.
    uses_think = any(tag[0] == "</think>" and not _is_inside_a_step(tag, start) for tag, start in tags)
    opened: set[str] = set()
    # By an element's name, the start of the line that mentioned its opening tag.
    mentioned: dict[str, int] = {}
    for tag, line_start in tags:
        name = _element_name(tag)
        if name == "think" and uses_think:
            yield tag
        elif not name:
            if not _is_inside_a_step(tag, line_start):
                yield tag
        elif tag[0].startswith("</"):
            if mentioned.pop(name, None) == line_start:
                continue
            if name in opened or _closes_an_unopened_thought(tag, line_start):
                opened.discard(name)
                yield tag
        elif _is_in_a_sentence(tag, line_start):
            mentioned[name] = line_start
        else:
            opened.add(name)
            yield tag


def _all_tags(text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Each tag, and where its line starts."""
    line_start = 0
    searched_to = 0
    for tag in _TAG.finditer(text):
        line_start = max(line_start, text.rfind("\n", searched_to, tag.start()) + 1)
        searched_to = tag.start()
        yield tag, line_start


def _element_name(tag: re.Match[str]) -> str:
    """The name in a tag like `<think>` or `</think>`. It is empty for a tag of another form."""
    match = _ELEMENT_NAME.match(tag[0])
    return match[1].lower() if match else ""


def _closes_an_unopened_thought(tag: re.Match[str], line_start: int) -> bool:
    """Whether a closing tag stands outside a sentence, or before JSON or a list that counts from 1 again."""
    if not _is_in_a_sentence(tag, line_start):
        return True
    if _is_inside_a_step(tag, line_start):
        return False
    after = tag.string[tag.end() : tag.end() + _LOOK_AHEAD]
    return after.lstrip().startswith(("{", "```")) or _first_step_number(after) == 1


def _is_inside_a_step(tag: re.Match[str], line_start: int) -> bool:
    """Whether a step's sentence goes on after the tag, as in “2. Strip the </think> marks”."""
    text = tag.string
    if not _STEP_MARKER.match(text, line_start, tag.start()):
        return False
    return _is_in_a_sentence(tag, line_start) and bool(_REST_OF_A_SENTENCE.match(text, tag.end()))


def _is_in_a_sentence(tag: re.Match[str], line_start: int) -> bool:
    text, start = tag.string, tag.start()
    if _STEP_MARKER.match(text, line_start, start):
        return text[start - 1] in " \"'`(“=*"
    return bool(_AFTER_A_WORD.match(text, start)) and not _LINE_END.match(text, tag.end())


def _first_step_number(text: str) -> int | None:
    match = _PRIMARY_NUMBER.search(text)
    return int(match[1]) if match else None

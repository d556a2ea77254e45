"""Takes a model's thoughts out of its reply, in whichever tags its family writes them."""

import re
from collections.abc import Iterator

from app.domain.base import Refused

_THOUGHT = (
    r"(?:\w{1,20}:)?(?:think(?:ing)?|thoughts?(?:_process)?|reason(?:ing)?|reflection|analysis"
    r"|scratch_?pad|inner_monologue)"
)
_ANSWER = r"(?:(?:final_)?answer|response|output|solution|plan)"
_TAG = re.compile(
    rf"(?P<opens><{_THOUGHT}(?: [^<>\n]{{0,100}})?>|\[think\]|◁think▷|<\|(?:begin_of_|start_)?{_THOUGHT}\|>"
    r"|<\|channel\|?>(?:analysis|thought)|^here is my thought process:|^thinking\.\.\.$)"
    rf"|(?P<closes></{_THOUGHT} ?>|\[/think\]|◁/think▷|<\|(?:end_of_|end_|/){_THOUGHT}\|>|<channel\|>"
    r"|<\|channel\|>final<\|message\|>|^here is my response:|^\.\.\.done thinking\.)"
    rf"|(?P<answers><{_ANSWER}>|<\|(?:begin_of_|start_){_ANSWER}\|>)"
    rf"|</{_ANSWER}>|<\|(?:end_of_|end_){_ANSWER}\|>|<\|(?:return|end)\|>",
    re.IGNORECASE | re.MULTILINE,
)
_FENCED = re.compile(rf"^```{_THOUGHT}[ \r]*\n(?:(?!```).*\n)*+```", re.IGNORECASE | re.MULTILINE)
_NAME = re.compile(r"</?([\w:]+)")
_STEP = re.compile(r"[ \t#*>]{0,40}(?:[-*+•] |(?:\w{1,12} )?\d{1,3}[.):])")
_AFTER_A_WORD = re.compile(r"""(?<=[\w,] )|(?<=["'`(“])""")
_GOES_ON = re.compile(r"""["'`”),.]| [a-z]""")
_PRIMARY = re.compile(r"^ ?(?:#{1,6} )?(?:\*\*)?(?:[Ss]tep )?(\d{1,3})[.):](?!\d)", re.MULTILINE)
_LOOK_AHEAD = 300
_LINE_END = re.compile(r"[ \r]{0,10}(?:\n|$)")


def _tags(text: str) -> Iterator[re.Match[str]]:
    """The tags that mark something, unlike those that a sentence speaks of: “Insert the <reason>”."""
    opened: set[str] = set()
    spoken_of: dict[str, int] = {}
    tags = list(_with_lines(text))
    # This tag is the commonest by far, so it counts wherever it stands, unless a step plainly speaks of it.
    thinks = any(tag[0] == "</think>" and not _is_inside_a_step(tag, line) for tag, line in tags)
    for tag, line in tags:
        found = _NAME.match(tag[0])
        name = found[1].lower() if found else ""
        if name == "think" and thinks:
            yield tag
        elif not name:
            if not _is_inside_a_step(tag, line):
                yield tag
        elif tag[0].startswith("</"):
            if spoken_of.pop(name, None) == line:
                continue
            if name in opened or not _is_in_a_sentence(tag, line) or _precedes_an_answer(tag, line):
                opened.discard(name)
                yield tag
        elif _is_in_a_sentence(tag, line):
            spoken_of[name] = line
        else:
            opened.add(name)
            yield tag


def _with_lines(text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Each tag, and where its line begins."""
    line, position = 0, 0
    for tag in _TAG.finditer(text):
        line, position = max(line, text.rfind("\n", position, tag.start()) + 1), tag.start()
        yield tag, line


def _is_inside_a_step(tag: re.Match[str], line: int) -> bool:
    """Whether a step's sentence goes on after the tag, as in “2. Strip the </think> marks”."""
    text = tag.string
    in_a_step = _STEP.match(text, line, tag.start()) and _is_in_a_sentence(tag, line)
    return bool(in_a_step and _GOES_ON.match(text, tag.end()))


def _precedes_an_answer(tag: re.Match[str], line: int) -> bool:
    """Whether JSON follows the tag, or a list that counts from 1 again."""
    if _is_inside_a_step(tag, line):
        return False
    after = tag.string[tag.end() : tag.end() + _LOOK_AHEAD]
    return after.lstrip().startswith(("{", "```")) or _first_number(after) == 1


def _first_number(text: str) -> int | None:
    found = _PRIMARY.search(text)
    return int(found[1]) if found else None


def _is_in_a_sentence(tag: re.Match[str], line: int) -> bool:
    """`line` is where the tag's line begins."""
    text, start = tag.string, tag.start()
    if _STEP.match(text, line, start):
        return text[start - 1] in " \"'`(“=*"
    return bool(_AFTER_A_WORD.match(text, start)) and not _LINE_END.match(text, tag.end())


def without_thoughts(reply: str) -> str:
    """The answer alone. Thoughts that never end are refused, since nothing tells them from an answer."""
    text = _FENCED.sub("", reply)
    kept: list[str] = []
    open_tags: list[str] = []
    position, answer_begins, lacks_opening = 0, None, False
    for tag in _tags(text):
        if not open_tags:
            kept.append(text[position : tag.start()])
        position = tag.end()
        if tag["opens"]:
            # Some chat templates open the thought, and then the model opens it again.
            if open_tags[-1:] != [tag[0]]:
                open_tags.append(tag[0])
        elif tag["closes"] and open_tags:
            open_tags.pop()
            answer_begins = None
        elif tag["closes"]:
            # Some servers write the opening tag themselves, and leave it out of the reply.
            kept, lacks_opening = [], True
        elif open_tags and tag["answers"]:
            answer_begins = tag.end()
        elif not open_tags:
            kept.append("\n")
    if not open_tags:
        answer = "".join([*kept, text[position:]])
        if lacks_opening and (_first_number(answer) or 1) > 1 and not re.search(r'\{\s*"', answer):
            raise Refused("A thought ends in the middle of the steps, so the plan cannot be told from it.")
        return answer
    if answer_begins is None:
        raise Refused("The text has thoughts that never end, so its answer cannot be told from them.")
    return _without_tags(text, answer_begins)


def _without_tags(text: str, start: int) -> str:
    pieces = []
    for tag in _tags(text):
        if tag.start() >= start:
            pieces.append(text[start : tag.start()])
            start = tag.end()
    return "\n".join([*pieces, text[start:]])


def end_of_thoughts(reply: str) -> int:
    """Where the last thought is closed, or 0."""
    return max((tag.end() for tag in _tags(reply) if tag["closes"]), default=0)

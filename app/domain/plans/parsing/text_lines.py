"""Reads the lines of a plan's text: each one's marker, number and indent."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

# Two of a line's styles: a number like “1.2”, and the title of a section that has become a step.
DOTTED = "dotted"
SECTION = "section"
# Lines whose indents differ by less than this are on one level.
LEVEL_INDENT = 2

# A German day or amount, as in “22. September” and “1.200 Euro”, which only looks like a step's number.
GERMAN_FIGURE = (
    r"\d\d?\. (?:Januar|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember)\b"
    r"|\d{1,3}(?:\.\d{3})+ "
)
_CHINESE_UNIT = "(?:个?小时|分钟|个月|公里|公斤|[美欧日]?元|[万千天倍])"
_STEP_WORDS = (
    "step|phase|stage|task|(?:teil|unter)?schritt|etapa?|paso|passo|passaggio|fase|stap|steg|trinn?|vaihe"
    "|krok|korak|[ée]\u0301?tape"
    "|pasul|ad[\u0131i]m|langkah|bước|hakbang|hatua|шаг|этап|крок|стъпка|βήμα|שלב|(?:ال)?خطوة|مرحله|گام|चरण|ধাপ"
    "|ขั้นตอนที่|步骤|步驟|ステップ|手順|단계"
)
# What may open a line: “## ”, then a bullet, and then a number like “Step 1.2:” or a letter like “b)”.
_MARKER = re.compile(
    r"(?P<heading>#{1,6} )?(?P<bullet>[-*+•◦▪\u2013] (?:\[[ x]\] )?)?"
    rf"(?:(?P<word>(?:sub-?)?(?:{_STEP_WORDS}) ?#?)?[(\uff08]?"
    r"(?P<number>\d{1,3}(?:[.\uff0e]\d{1,3}){0,9})"
    r"(?P<mark>[.):、。\uff1a\uff0e\uff09]{1,2}(?!\d) ?|[、\uff09]| [-\u2013—:] | |$"
    # Chinese and Japanese need no space after “1.2”.
    r"|(?=[\u3040-\u30ff\u4e00-\u9fff]))"
    r"|\(?(?P<letter>[a-z]|[ivx]{2,4})[.)] )?",
    re.IGNORECASE,
)
_NUMBER_WORDS = (
    "one two three four five six seven eight nine ten",
    "一 二 三 四 五 六 七 八 九 十",
    "① ② ③ ④ ⑤ ⑥ ⑦ ⑧ ⑨ ⑩",
)
_FIGURES = {word: str(number) for words in _NUMBER_WORDS for number, word in enumerate(words.split(), 1)}
_COUNT = rf"(\d{{1,3}}|{'|'.join(_FIGURES)})"
# Other ways to write “Step 1:”, such as “Step one:”, “第一步” and “1단계”.
_OTHER_MARKER = re.compile(
    rf"^(#{{1,6}} )?(?:(?:第 ?{_COUNT} ?步|(\d{{1,3}})(?:단계|\ufe0f?\u20e3)|([①-⑩]))[.:,、\uff1a\uff0c]?"
    rf"|(?:step |步[骤驟])(?!\d){_COUNT}[.:、\uff1a]|([一二三四五六七八九十])、) ?",
    re.IGNORECASE,
)
_QUOTE_MARKS = re.compile(r"^(> ?)+")
_EMPHASIS = re.compile(r"\*\*|`|^\s*__|__\s*$")
_ALL_BOLD = re.compile(r"\*\*[^*]+\*\*:?")
_FENCES = ("```", "~~~")


@dataclass
class TextLine:
    """One line of a text, without its marker."""

    indent: int
    text: str
    # Its kind of marker, which the items of one list share. It is empty for prose.
    style: str = ""
    number: tuple[int, ...] = ()
    # Such as “## ” or “**”. It is empty unless the line is a heading.
    heading_mark: str = ""
    # Its place among all the lines of the text, from 0.
    position: int = 0
    after_gap: bool = False
    children: list["TextLine"] = field(default_factory=list)

    @property
    def is_prose(self) -> bool:
        return not self.style

    @property
    def is_heading(self) -> bool:
        return bool(self.heading_mark)

    @property
    def is_hash_heading(self) -> bool:
        return self.heading_mark.startswith("#")

    @property
    def has_primary_number(self) -> bool:
        return len(self.number) == 1 and self.indent < LEVEL_INDENT

    def is_sibling_of(self, other: "TextLine") -> bool:
        return self.style == other.style and abs(self.indent - other.indent) < LEVEL_INDENT


def read_lines(text: str) -> Iterator[TextLine]:
    """The lines that have words in them. Empty lines, rules and code fences are gaps."""
    after_gap = True
    last_primary = 0
    for position, written in enumerate(text.expandtabs(4).splitlines()):
        unquoted = _QUOTE_MARKS.sub("", written)
        plain = " ".join(_EMPHASIS.sub("", unquoted).split())
        if not re.search(r"\w", plain) or unquoted.lstrip().startswith(_FENCES):
            after_gap = True
            continue
        indent = len(unquoted) - len(unquoted.lstrip())
        line = _read_marker(_OTHER_MARKER.sub(_as_usual_marker, plain), indent, last_primary)
        if line.is_prose and _ALL_BOLD.fullmatch(unquoted.strip()):
            line.heading_mark = "**"
        if line.has_primary_number:
            last_primary = line.number[0]
        line.position = position
        line.after_gap = after_gap
        after_gap = False
        yield line


def _as_usual_marker(marker: re.Match[str]) -> str:
    heading_mark, *counts = marker.groups("")
    count = "".join(counts).lower()
    return f"{heading_mark}Step {_FIGURES.get(count, count)}: "


def _read_marker(plain: str, indent: int, last_primary: int) -> TextLine:
    marker = _MARKER.match(plain)
    assert marker  # Every part of the pattern is optional.
    heading_mark = marker["heading"] or ""
    text = plain[marker.end() :]
    if number := _step_number(marker, text, indent, last_primary):
        word = (marker["word"] or "").strip().lower()
        style = DOTTED if len(number) > 1 else f"{heading_mark}{word}1"
        return TextLine(indent, text, style, number, heading_mark)
    if marker["letter"]:
        style = "A" if marker["letter"].isupper() else "a"
        return TextLine(indent, text, style, heading_mark=heading_mark)
    if marker["bullet"]:
        return TextLine(indent, plain[marker.end("bullet") :], "-")
    return TextLine(indent, plain.removeprefix(heading_mark), heading_mark=heading_mark)


def _begins_with_a_value(marker: re.Match[str]) -> bool:
    """Whether a bullet is followed by a figure of another language, as in “- 3. Mai” and “- 1.5小时”."""
    if not marker["bullet"] or marker["word"]:
        return False
    rest = marker.string[marker.start("number") :]
    return bool(re.match(rf"{GERMAN_FIGURE}|[\d.]+\d{_CHINESE_UNIT}", rest))


def _step_number(marker: re.Match[str], text: str, indent: int, last_primary: int) -> tuple[int, ...]:
    """The step's number, if it has one. “- 7.30 am” and “2 adults” begin with a value instead."""
    if not marker["number"] or _begins_with_a_value(marker):
        return ()
    number = tuple(map(int, re.findall(r"\d+", marker["number"])))
    if number[1:] == (0,):
        number = number[:1]
    if len(number) > 1:
        is_step_number = not marker["bullet"] or number[0] == last_primary
    elif marker["word"] or marker["mark"].strip():
        is_step_number = True
    else:
        is_step_number = number[0] == last_primary + 1 and text[:1].isupper() and indent < LEVEL_INDENT
    return number if is_step_number else ()

"""Reads the lines of a plan's text: each one's marker, number and indent."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_STEP_WORDS = (
    "step|phase|stage|task|schritt|etapa?|paso|passo|passaggio|fase|stap|steg|trinn?|vaihe|krok|korak"
    "|[ée]\u0301?tape"
    "|pasul|ad[\u0131i]m|langkah|bước|hakbang|hatua|шаг|этап|крок|стъпка|βήμα|שלב|(?:ال)?خطوة|مرحله|گام|चरण|ধাপ"
    "|ขั้นตอนที่|步骤|步驟|ステップ|手順|단계"
)
_MARKER = re.compile(
    r"(?P<heading>#{1,6} )?(?P<bullet>[-*+•◦▪\u2013] (?:\[[ x]\] )?)?"
    rf"(?:(?P<word>(?:sub-?)?(?:{_STEP_WORDS}) ?#?)?\(?(?P<number>\d{{1,3}}(?:\.\d{{1,3}}){{0,9}})"
    r"(?P<mark>[.):、\uff1a\uff0e\uff09]{1,2}(?!\d) ?| [-\u2013—:] | |$)"
    r"|\(?(?P<letter>[a-z]|[ivx]{2,4})[.)] )?",
    re.IGNORECASE,
)
_COUNTS = (
    "one two three four five six seven eight nine ten",
    "一 二 三 四 五 六 七 八 九 十",
    "① ② ③ ④ ⑤ ⑥ ⑦ ⑧ ⑨ ⑩",
)
_FIGURES = {word: str(number) for count in _COUNTS for number, word in enumerate(count.split(), 1)}
_COUNT = rf"(\d{{1,3}}|{'|'.join(_FIGURES)})"
# Other ways to write “Step 1:”, such as “Step one:”, “第一步” and “1단계”.
_OTHER_MARKER = re.compile(
    rf"^(#{{1,6}} )?(?:(?:第 ?{_COUNT} ?步|(\d{{1,3}})(?:단계|\ufe0f?\u20e3)|([①-⑩]))[.:,、\uff1a\uff0c]?"
    rf"|(?:step |步[骤驟])(?!\d){_COUNT}[.:、\uff1a]|([一二三四五六七八九十])、) ?",
    re.IGNORECASE,
)


@dataclass
class TextLine:
    """One line. `style` is its kind of marker, and is empty for prose."""

    indent: int
    text: str
    style: str = ""
    number: tuple[int, ...] = ()
    heading: str = ""
    line: int = 0
    after_gap: bool = False
    children: list["TextLine"] = field(default_factory=list)

    def beside(self, other: "TextLine") -> bool:
        return self.style == other.style and abs(self.indent - other.indent) < 2


def _as_step(marker: re.Match[str]) -> str:
    heading, *counts = marker.groups("")
    count = "".join(counts).lower()
    return f"{heading}Step {_FIGURES.get(count, count)}: "


def read_lines(text: str) -> Iterator[TextLine]:
    after_gap, primary = True, 0
    for at, raw in enumerate(text.expandtabs(4).splitlines()):
        line = re.sub(r"^(> ?)+", "", raw)
        plain = " ".join(re.sub(r"\*\*|`|^\s*__|__\s*$", "", line).split())
        if not re.search(r"\w", plain) or line.lstrip().startswith(("```", "~~~")):
            after_gap = True
            continue
        row = _row(_OTHER_MARKER.sub(_as_step, plain), len(line) - len(line.lstrip()), primary)
        if not row.style and re.fullmatch(r"\*\*[^*]+\*\*:?", line.strip()):
            row.heading = "**"
        if len(row.number) == 1 and row.indent < 2:
            primary = row.number[0]
        row.line, row.after_gap, after_gap = at, after_gap, False
        yield row


def _row(plain: str, indent: int, primary: int) -> TextLine:
    found = _MARKER.match(plain)
    assert found  # Every part of the pattern is optional.
    heading, text = found["heading"] or "", plain[found.end() :]
    number = tuple(map(int, found["number"].split("."))) if found["number"] else ()
    if number[1:] == (0,):
        number = number[:1]
    # "- 7.30 am" and "2 adults" begin with a value, not with a step's number.
    if len(number) > 1:
        numbered = not found["bullet"] or number[0] == primary
    else:
        marked = found["word"] or (found["mark"] or "").strip()
        numbered = bool(
            number and (marked or (number[0] == primary + 1 and text[:1].isupper() and indent < 2))
        )
    if numbered:
        style = "dotted" if len(number) > 1 else f"{heading}{(found['word'] or '').strip().lower()}1"
        return TextLine(indent, text, style, number, heading)
    if found["letter"]:
        return TextLine(indent, text, "A" if found["letter"].isupper() else "a", heading=heading)
    if found["bullet"]:
        return TextLine(indent, plain[found.end("bullet") :], "-")
    return TextLine(indent, plain.removeprefix(heading), heading=heading)

"""Why some bytes or text are not YAML, and on which line."""

import json
import re

import yaml
from yaml.reader import Reader

from app.domain.base import Refused

_HINT = "Indent with spaces, and put quotes around text that holds punctuation."
_TAB = "this line is indented with a tab, which YAML does not allow. Indent with spaces"
WIDE_SPACE = "this line has a no-break space, as text from a web page often does. Type its spaces again"
# In the indentation, or between a name and its value.
_WIDE_SPACE = re.compile(r"[ -]*(\w+:)?[^\S \t]")
# Around text that was copied from a chat or a README.
_FENCED = re.compile(r"(\s*)```\w*(\r?\n.*\n)```\s*", re.DOTALL)


def text_in(name: str, content: bytes | str) -> str:
    """A file's text. Like JSON, YAML is in UTF-8, UTF-16 or UTF-32, and its first bytes tell which."""
    try:
        text = content if isinstance(content, str) else content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding, "replace")
        line = _line_at(before, len(before))
        raise Refused(f"{name}, line {line}: this is not UTF-8 text; save it as UTF-8") from None
    if found := Reader.NON_PRINTABLE.search(text):
        column = found.start() - max(text.rfind(end, 0, found.start()) for end in "\r\n")
        raise Refused(
            f"{name}, line {_line_at(text, found.start())}: there is an invisible control character"
            f" (U+{ord(found[0]):04X}) in column {column}. Delete it, or type that line again"
        )
    fenced = _FENCED.fullmatch(text)
    return fenced[1] + fenced[2] if fenced else text


def syntax_refusal(name: str, text: str, error: yaml.MarkedYAMLError) -> Refused:
    mark = error.problem_mark
    if not mark:
        return Refused(f"{name}: not valid YAML: {error.problem}. {_HINT}")
    line, lines = mark.line + 1, re.split("\r\n|[\n\r\x85\u2028\u2029]", text)
    if re.match(" *\t", lines[min(line, len(lines)) - 1]):
        return Refused(f"{name}, line {line}: not valid YAML: {_TAB}.")
    start = error.context_mark.line + 1 if error.context_mark else line
    # The reader notices it only on the next line.
    for number in (start, line - 1, line):
        if 0 < number <= len(lines) and _WIDE_SPACE.match(lines[number - 1]):
            return Refused(f"{name}, line {number}: not valid YAML: {WIDE_SPACE}.")
    if "quoted scalar" in (error.context or "") and "end of stream" in (error.problem or ""):
        return Refused(f"{name}, line {start}: not valid YAML: a quotation mark is opened and never closed.")
    if "simple key" in (error.context or ""):
        reason = "this line has no colon and space after a name, as in `title: My study`"
        return Refused(f"{name}, line {start}: not valid YAML: {reason}. {_HINT}")
    if "flow" in (error.context or "") and start < line:
        reason = f"a bracket that is opened here is not closed before line {line}"
        return Refused(f"{name}, line {start}: not valid YAML: {reason}. {_HINT}")
    if "single document" in (error.context or ""):
        return Refused(f"{name}, line {line}: a second document begins here. Remove the line with ---")
    return Refused(f"{name}, line {line}: not valid YAML: {error.problem}. {_HINT}")


def _line_at(text: str, position: int) -> int:
    return len(re.findall("\r\n|[\r\n]", text[:position])) + 1

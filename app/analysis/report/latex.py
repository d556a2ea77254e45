"""Writes a table for LaTeX. It needs the package booktabs, and a long one needs longtable too."""

import unicodedata
from collections.abc import Sequence

from app.analysis.report.parts import ReportTable
from app.analysis.report.phrases import DASH, MINUS

_MOST_ROWS_ON_A_PAGE = 40
_LONGEST_UNWRAPPED = 45
_ON_OTHER_SCRIPTS = "% Some letters here are not Latin. Use XeLaTeX or LuaLaTeX, with a font that has them.\n"
_ESCAPES = str.maketrans(
    {
        **{symbol: f"\\{symbol}" for symbol in "#$%&_{}"},
        # After the end of a row, LaTeX would read these as options.
        **{symbol: f"{{{symbol}}}" for symbol in "[]*"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "\n": " ",
        "\N{GREEK SMALL LETTER ALPHA}": r"$\alpha$",
        "η": r"$\eta$",
        "χ": r"$\chi$",
        "²": r"$^2$",
        "\N{MULTIPLICATION SIGN}": r"$\times$",
        MINUS: "$-$",
        DASH: "--",
    }
)


def as_latex(table: ReportTable, mark: str) -> str:
    """A table with its caption, and its sentence as a note."""
    columns = "".join(_column_format(table, position) for position in range(len(table.header)))
    title = f"{table.title}. {mark}" if mark else table.title
    caption = rf"\caption{{{_escaped(title)}}}\label{{tab:{table.name}}}"
    head = [r"\toprule", _row(table.header), r"\midrule"]
    body = [*map(_row, table.rows), r"\bottomrule"]
    note = _escaped(table.sentence)
    if len(table.rows) > _MOST_ROWS_ON_A_PAGE:
        lines = [
            rf"{{\footnotesize\begin{{longtable}}{{{columns}}}",
            rf"{caption}\\",
            *head,
            r"\endfirsthead",
            *head,
            r"\endhead",
            *body,
            r"\end{longtable}",
            note + r"\par}",
        ]
    else:
        lines = [
            r"\begin{table*}\centering\footnotesize",
            caption,
            rf"\begin{{tabular}}{{{columns}}}",
            *head,
            *body,
            r"\end{tabular}",
            rf"\par\smallskip {note}",
            r"\end{table*}",
        ]
    text = "\n".join(lines) + "\n"
    return text if _is_latin(text) else _ON_OTHER_SCRIPTS + text


def _is_latin(text: str) -> bool:
    return all("LATIN" in unicodedata.name(letter, "") for letter in set(text) if letter.isalpha())


def _column_format(table: ReportTable, position: int) -> str:
    if any(len(row[position]) > _LONGEST_UNWRAPPED for row in table.rows):
        return r"p{0.35\linewidth}"
    return "l" if position < table.word_columns else "r"


def _row(texts: Sequence[str]) -> str:
    return " & ".join(map(_escaped, texts)) + r" \\"


def _escaped(text: str) -> str:
    return text.translate(_ESCAPES)

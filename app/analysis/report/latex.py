"""Writes a table for LaTeX. It needs the package booktabs, and a long one needs longtable too."""

from collections.abc import Sequence

from app.analysis.report.parts import ReportTable
from app.analysis.report.phrases import DASH, MINUS

_MOST_ROWS_ON_A_PAGE = 40
_LONGEST_UNWRAPPED = 45
_ESCAPES = str.maketrans(
    {
        **{mark: f"\\{mark}" for mark in "#$%&_{}"},
        # After the end of a row, LaTeX would read these as options.
        **{mark: f"{{{mark}}}" for mark in "[]*"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "\n": " ",
        "η": r"$\eta$",
        "χ": r"$\chi$",
        "²": r"$^2$",
        "\N{MULTIPLICATION SIGN}": r"$\times$",
        MINUS: "$-$",
        DASH: "--",
    }
)


def as_latex(table: ReportTable, mark: str) -> str:
    columns = "".join(_column(table, at) for at in range(len(table.header)))
    title = ". ".join(filter(None, (table.title, mark)))
    caption = rf"\caption{{{title.translate(_ESCAPES)}}}\label{{tab:{table.name}}}"
    head, body = [r"\toprule", _row(table.header), r"\midrule"], [*map(_row, table.rows), r"\bottomrule"]
    note = table.sentence.translate(_ESCAPES)
    if len(table.rows) > _MOST_ROWS_ON_A_PAGE:
        opening = [rf"{{\footnotesize\begin{{longtable}}{{{columns}}}", rf"{caption}\\"]
        lines = [
            *opening,
            *head,
            r"\endfirsthead",
            *head,
            r"\endhead",
            *body,
            r"\end{longtable}",
            note + r"\par}",
        ]
    else:
        opening = [r"\begin{table*}\centering\footnotesize", caption, rf"\begin{{tabular}}{{{columns}}}"]
        lines = [*opening, *head, *body, r"\end{tabular}", rf"\par\smallskip {note}", r"\end{table*}"]
    return "\n".join(lines) + "\n"


def _column(table: ReportTable, at: int) -> str:
    if any(len(row[at]) > _LONGEST_UNWRAPPED for row in table.rows):
        return r"p{0.35\linewidth}"
    return "l" if at < table.words else "r"


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cell.translate(_ESCAPES) for cell in cells) + r" \\"

"""Writes a report into a folder."""

import re
from pathlib import Path

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from app.analysis.report.charts import as_svg
from app.analysis.report.latex import as_latex
from app.analysis.report.parts import Chart, Drawing, Report, ReportTable
from app.analysis.report.phrases import MINUS
from app.analysis.results import ResultKey, Results
from app.domain.tables.formatting import FormattedNumber
from app.paths import data_folder
from app.table_files import write_csv

REPORT = "report.html"
RESULTS = "results.csv"
PLAN_SCORES = "plan_scores.csv"
_TABLES = "tables"
_FIGURES = "figures"


def write_report(
    report: Report, results: Results, folder: Path, plan_scores: pd.DataFrame | None = None
) -> None:
    """Write all of a report's files. The HTML file comes last, so a folder that has one is whole."""
    _remove_earlier_report(folder)
    for name in (_TABLES, _FIGURES):
        (folder / name).mkdir(parents=True, exist_ok=True)
    _write_results(folder / RESULTS, results)
    if plan_scores is not None:
        _write_frame(folder / PLAN_SCORES, plan_scores)
    svgs = {}
    for section in (*report.sections, *report.appendix):
        for part in section.parts:
            if isinstance(part, Chart):
                svgs[part.name] = as_svg(part, report.mark)
            else:
                _write_table(folder / _TABLES, part, report.mark)
        svgs |= {one.figure.name: one.figure.svg for one in section.accounts if one.figure}
    for name, svg in svgs.items():
        (folder / _FIGURES / f"{name}.svg").write_text(svg, encoding="utf-8")
    (folder / REPORT).write_text(_as_html(report, svgs), encoding="utf-8")


def _remove_earlier_report(folder: Path) -> None:
    """Remove only the files that the earlier report names, since people keep their own beside them."""
    if not (folder / REPORT).exists():
        return
    page = (folder / REPORT).read_text(encoding="utf-8", errors="replace")
    if PLAN_SCORES in page:
        (folder / PLAN_SCORES).unlink(missing_ok=True)
    for name in re.findall(r'<figure id="table-([\w.-]+)"', page):
        (folder / _TABLES / f"{name}.csv").unlink(missing_ok=True)
        (folder / _TABLES / f"{name}.tex").unlink(missing_ok=True)
    for name in re.findall(r'<figure id="figure-([\w.-]+)"', page):
        (folder / _FIGURES / f"{name}.svg").unlink(missing_ok=True)
    (folder / REPORT).unlink()


def _write_results(file: Path, results: Results) -> None:
    # A small p needs significant digits, where the writer would give it a fixed number of decimals.
    rows = ([*key, name, FormattedNumber(f"{value:z.10g}")] for key, name, value in results.rows())
    write_csv(file, [*ResultKey._fields, "statistic", "value"], rows)


def _write_frame(file: Path, frame: pd.DataFrame) -> None:
    rows = ([None if pd.isna(value) else value for value in row] for row in frame.to_numpy())
    write_csv(file, frame.columns, rows)


def _write_table(folder: Path, table: ReportTable, mark: str) -> None:
    (folder / f"{table.name}.tex").write_text(as_latex(table, mark), encoding="utf-8")
    header = list(map(_with_plain_minus, table.header))
    rows = [list(map(_with_plain_minus, row)) for row in table.rows]
    if mark:
        header.append("Data")
        for row in rows:
            row.append(mark)
    write_csv(folder / f"{table.name}.csv", header, rows)


def _with_plain_minus(text: str) -> str:
    """A negative number with a hyphen for its sign, so that a spreadsheet takes it for a number."""
    return re.sub(rf"^{MINUS}(?=[\d.]+$)", "-", text)


def _as_html(report: Report, svgs: dict[str, str]) -> str:
    loader = FileSystemLoader([data_folder("templates"), data_folder("static")])
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    templates.tests["chart"] = lambda part: isinstance(part, Chart | Drawing)
    return templates.get_template("report/report.html").render(report=report, svgs=svgs)

"""Writes a report into a folder."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from app.analysis.report.charts import draw
from app.analysis.report.latex import as_latex
from app.analysis.report.parts import Chart, Report, ReportTable
from app.analysis.report.phrases import MINUS
from app.analysis.results import ResultKey, Results
from app.domain.tables.formatting import FormattedNumber
from app.paths import data_folder
from app.table_files import write_csv

REPORT, RESULTS, PLAN_SCORES = "report.html", "results.csv", "plan_scores.csv"


def write_report(
    report: Report, results: Results, folder: Path, more: Mapping[str, pd.DataFrame] = {}
) -> None:
    """The HTML file comes last, so a folder that has one is whole."""
    _remove_earlier(folder)
    for name in ("tables", "figures"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    numbers = ([*key, name, FormattedNumber(f"{value:z.10g}")] for key, name, value in results.rows())
    write_csv(folder / RESULTS, [*ResultKey._fields, "statistic", "value"], numbers)
    for name, frame in more.items():
        rows = ([None if pd.isna(value) else value for value in row] for row in frame.to_numpy())
        write_csv(folder / name, frame.columns, rows)
    drawn = {}
    for part in (part for section in report.sections for part in section.parts):
        if isinstance(part, Chart):
            drawn[part.name] = draw(part, report.mark)
            (folder / "figures" / f"{part.name}.svg").write_text(drawn[part.name], encoding="utf-8")
        else:
            (folder / "tables" / f"{part.name}.tex").write_text(as_latex(part, report.mark), encoding="utf-8")
            header, *body = _rows(part, report.mark)
            write_csv(folder / "tables" / f"{part.name}.csv", header, body)
    loader = FileSystemLoader([data_folder("templates"), data_folder("static")])
    pages = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    pages.tests["chart"] = lambda part: isinstance(part, Chart)
    html = pages.get_template("report/report.html").render(report=report, drawn=drawn)
    (folder / REPORT).write_text(html, encoding="utf-8")


def _remove_earlier(folder: Path) -> None:
    """Only the files that the earlier report names, since people keep their own beside them."""
    if (folder / REPORT).exists():
        page = (folder / REPORT).read_bytes()
        if PLAN_SCORES.encode() in page:
            (folder / PLAN_SCORES).unlink(missing_ok=True)
        for kind, name in re.findall(rb'<figure id="(table|figure)-([\w.-]+)"', page):
            for ending in ("csv", "tex") if kind == b"table" else ("svg",):
                (folder / f"{kind.decode()}s" / f"{name.decode()}.{ending}").unlink(missing_ok=True)
        (folder / REPORT).unlink()


def _rows(table: ReportTable, mark: str) -> Iterable[list[str]]:
    def plain(text: str) -> str:
        return re.sub(rf"^{MINUS}(?=[\d.]+$)", "-", text)

    yield [*map(plain, table.header), *(["Data"] if mark else [])]
    yield from ([*map(plain, row), *([mark] if mark else [])] for row in table.rows)

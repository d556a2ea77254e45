"""Analysing an export. Only the command line imports this, so that pandas stays out of the server."""

from pathlib import Path

from app.analysis.evaluation import report_on_plans, report_on_runs
from app.analysis.manifest import require_whole
from app.analysis.reading import PEOPLE, TRIALS
from app.analysis.report.parts import Report
from app.analysis.run import analyse
from app.analysis.sheets import find_sheet
from app.domain.base import Refused
from app.domain.study.definition import Study
from app.usecases.authoring.study_files import load_study

__all__ = ["analyse_export", "report_on_plans", "report_on_runs"]
_ASSUMED = "plan-then-execute"


def analyse_export(folder: Path, out: Path, study: str | None = None, alpha: float | None = None) -> Report:
    if folder.is_file():
        raise Refused(f"{folder} is a file. Give the folder that holds {PEOPLE}; unpack a ZIP file first.")
    require_whole(folder)
    if absent := [name for name in (PEOPLE, TRIALS) if not find_sheet(folder, name).is_file()]:
        raise Refused(f"There is no {folder / absent[0]}. The analysis needs {PEOPLE} and {TRIALS}.")
    assumed = not study and not (folder / "study.yaml").exists()
    versions = {0: load_study(study or _ASSUMED, None)} if study or assumed else _versions(folder)
    return analyse(folder, out, versions, alpha, assumed)


def _versions(folder: Path) -> dict[int, Study]:
    """The newest comes last. It has no number in its file's name, so it stands under 0."""
    named = {file.stem.removeprefix("study-version-"): file for file in folder.glob("study-version-*.yaml")}
    # No participant has a draft's number, but a bot's answers must still be known columns.
    earlier = {
        int(name) if name.isdecimal() else -at: named[name] for at, name in enumerate(sorted(named), 1)
    }
    files = dict(sorted(earlier.items())) | {0: folder / "study.yaml"}
    return {number: load_study(str(file.resolve()), None) for number, file in files.items()}

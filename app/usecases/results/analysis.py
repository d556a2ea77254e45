"""Analysing an export. The server never imports this, so that pandas stays out of it."""

import gc
from pathlib import Path

from app.analysis.declared.history import Declared, compared_with_history
from app.analysis.evaluation import report_on_plans, report_on_runs
from app.analysis.reading import PEOPLE, TRIALS
from app.analysis.reading.manifest import hypothesis_history, require_whole
from app.analysis.reading.sheets import find_sheet
from app.analysis.report.parts import Report
from app.analysis.run import analyse
from app.domain.base import Refused
from app.domain.study.definition import Study
from app.domain.study.hypotheses.record import fixed_tests
from app.usecases.authoring.study_files import load_study
from app.usecases.results.declared import history_of, planned

__all__ = ["analyse_export", "report_on_plans", "report_on_runs", "spare_loaded_objects"]
# The study that data is taken to come from, if nothing says which.
_ASSUMED_PRESET = "plan-then-execute"
# The newest version has no number in its file's name.
_NEWEST = 0


def spare_loaded_objects() -> None:
    """Keeps the libraries' objects out of the garbage collection that statsmodels makes at each correction.

    It lasts, so it is for a process that ends with its analysis.
    """
    gc.freeze()


def analyse_export(folder: Path, out: Path, study: str | None = None, alpha: float | None = None) -> Report:
    """Writes the report to `out`. `study` is a file or a preset, to use in place of the folder's own."""
    _check_export(folder)
    assumed = not study and not (folder / "study.yaml").exists()
    if study:
        versions = {_NEWEST: load_study(study, None)}
    elif assumed:
        versions = {_NEWEST: load_study(_ASSUMED_PRESET, None)}
    else:
        versions = _exported_versions(folder)
    return analyse(folder, out, versions, alpha, assumed, _declared(folder, versions, alpha))


def _declared(folder: Path, versions: dict[int, Study], alpha: float | None) -> Declared:
    study = versions[_NEWEST]
    plans, uncomputable = planned(study)
    history = hypothesis_history(folder)
    if history is None and (earlier := [number for number in versions if number > 0]):
        history = history_of(versions, with_people=earlier)
    now = fixed_tests(study.but(alpha=alpha or study.alpha), plans)
    return compared_with_history(plans, uncomputable, now, history)


def _check_export(folder: Path) -> None:
    if folder.is_file():
        raise Refused(f"{folder} is a file. Give the folder that holds {PEOPLE}; unpack a ZIP file first.")
    require_whole(folder)
    for name in (PEOPLE, TRIALS):
        if not find_sheet(folder, name).is_file():
            raise Refused(f"There is no {folder / name}. The analysis needs {PEOPLE} and {TRIALS}.")


def _exported_versions(folder: Path) -> dict[int, Study]:
    """The versions in an export by their numbers, with the newest last."""
    labelled = {
        file.stem.removeprefix("study-version-"): file for file in folder.glob("study-version-*.yaml")
    }
    earlier = {}
    for position, label in enumerate(sorted(labelled), 1):
        # A draft has no number, but its bots' answers must still be known columns. So it gets a negative one.
        number = int(label) if label.isdecimal() else -position
        earlier[number] = labelled[label]
    files = dict(sorted(earlier.items())) | {_NEWEST: folder / "study.yaml"}
    return {number: load_study(str(file.resolve()), None) for number, file in files.items()}

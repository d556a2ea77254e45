"""Runs an export's R and Python scripts, and writes made-up data in the form that they read."""

import os
import shutil
import subprocess
import sys

import pandas as pd

from app.analysis.declared.history import Declared
from app.export import codebook
from app.export.files import CSV_FILES
from app.export.layout import layouts
from app.export.measures import plans_of
from app.export.scripts.writing import script_files
from app.table_files import write_csv
from app.usecases.authoring.yaml_writing import to_yaml
from tests.support.person import rows
from tests.support.studies import missing

RESULTS = {"R": "analysis-results-r.csv", "py": "analysis-results-python.csv"}


def made_up_export(folder, study, **frames):
    """Each frame is a table. The columns that it lacks are empty."""
    folder.mkdir()
    tables = layouts({"1": study}, [], share=False)
    for layout in tables:
        if (frame := frames.get(layout.table.file.removesuffix(".csv"))) is None:
            frame = pd.DataFrame()
        frame = frame.reindex(columns=list(layout.columns)).astype(object)
        write_csv(folder / layout.table.file, layout.columns, frame.where(frame.notna(), None).to_numpy())
    write_csv(folder / codebook.FILE, [entry.column for entry in codebook.ENTRIES], codebook.rows(tables))
    for name, text in script_files(tables, {"1": study}, Declared(plans_of(study)), CSV_FILES).items():
        (folder / name).write_bytes(text.encode())
    (folder / "study.yaml").write_text(to_yaml(study), encoding="utf-8")
    (folder / "manifest.json").write_text("{}")
    return folder


def run_script(file):
    """What it prints when run from another folder, in a locale that knows only ASCII. It may not warn."""
    if file.suffix == ".R" and not shutil.which("Rscript"):
        missing("R is not installed")
    command = ["Rscript"] if file.suffix == ".R" else [sys.executable]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment |= {"LC_ALL": "C", "OMP_NUM_THREADS": "1"}
    ran = subprocess.run(
        [*command, file], cwd=file.parent.parent, env=environment, capture_output=True, encoding="utf-8"
    )
    assert (ran.returncode, ran.stderr) == (0, "")
    return ran.stdout


def results_of(folder, language):
    """What the script prints, and its results by hypothesis."""
    printed = run_script(folder / f"analysis.{language}")
    return printed, {row["hypothesis"]: row for row in rows(folder / RESULTS[language])}

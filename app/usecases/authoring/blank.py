"""The blank study, on which every start that is no preset, clone or file builds."""

from app.domain.study.definition import Study
from app.usecases.authoring.study_files import load_study

BLANK = "blank"


def blank_study() -> Study:
    return load_study(BLANK, None, None)

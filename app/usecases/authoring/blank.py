"""The blank study, on which every start that is no preset, clone or file builds."""

from functools import cache

from app.domain.study.definition import Study
from app.usecases.authoring.study_files import load_study

BLANK = "blank"


@cache
def blank_study() -> Study:
    return load_study(BLANK, None, None)

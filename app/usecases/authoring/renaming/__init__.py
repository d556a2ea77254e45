"""Carries new names into everything in a study that refers to them.

Each function takes the study as it was, and its `data` after an edit: the things themselves have their new
names there, and what refers to them has the old ones. It changes `data`, which may be faulty, and is to be
checked afterwards. All names change at once, so two can be swapped.
"""

from app.usecases.authoring.renaming.factors import carry_factors
from app.usecases.authoring.renaming.ids import carry_stimulus, carry_task
from app.usecases.authoring.renaming.lines import kept_lines
from app.usecases.authoring.renaming.names import KeptFactor, KeptRows
from app.usecases.authoring.renaming.questionnaires import carry_questionnaire
from app.usecases.authoring.renaming.rubrics import carry_rubrics

__all__ = [
    "KeptFactor",
    "KeptRows",
    "carry_factors",
    "carry_questionnaire",
    "carry_rubrics",
    "carry_stimulus",
    "carry_task",
    "kept_lines",
]

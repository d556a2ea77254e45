"""The study in which a researcher's own service begins."""

from app.domain.study.definition import Study
from app.usecases.authoring.blank import blank_study
from app.usecases.authoring.drafts import data_of, study_from_form
from app.usecases.installation import Installation


def study_without_tasks(installation: Installation) -> Study:
    """The blank study without its task. People see the world, and check the plan and each action."""
    data = data_of(blank_study())
    data["tasks"] = []
    data["settings"] |= {"planning": "user", "execution": "user", "show_world": True}
    return study_from_form(installation, data)

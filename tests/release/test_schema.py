"""An editor marks nothing in the files that were written for a release, or that it exported."""

import pytest

from tests.support.schemas import marked


def kind_of(file):
    if file.parent.name == "tasks" or file.name.endswith(".task.yaml"):
        return "task"
    return "questionnaire" if file.parent.name == "questionnaires" else "study"


@pytest.mark.slow
def test_the_schemas_accept_its_files(kept):
    files = [*kept.glob("files/**/*.yaml"), *kept.glob("exports/*/study.yaml")]
    faults = {file: marked(file.read_text(encoding="utf-8"), kind_of(file)) for file in files}
    assert len(faults) > 50
    assert {file: found for file, found in faults.items() if found} == {}

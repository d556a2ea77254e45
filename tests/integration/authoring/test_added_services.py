"""A service that a researcher adds, outside Planlab."""

import os
import re

import pytest

from app.config import Config
from app.domain.base import Refused
from app.usecases.installation import open_installation
from app.usecases.operations.maintenance import check_services
from app.web import create_app
from tests.support.person import Person
from tests.support.studies import ROOT


@pytest.mark.slow
def test_a_researcher_adds_a_service_as_the_docs_show(installation, planlab, tmp_path, monkeypatch):
    page = (ROOT / "docs" / "services.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    for name, content in re.findall(r"as `([\w.-]+)`:\n\n```\w+\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(content, encoding="utf-8")
    export, *commands = re.search(r"```bash\n(.*?)```", page, re.DOTALL)[1].splitlines()
    monkeypatch.setenv(*export.removeprefix("export ").replace("$PWD", str(tmp_path)).split("="))
    for command in commands[:-1]:
        assert planlab(*command.split()[1:]).exit_code == 0, command
    with open_installation(Config()) as with_library:
        person = Person.consenting(with_library, create_app(with_library).test_client(), "books").until(
            "execution_questions"
        )
        assert "Renew Middlemarch for 2 weeks" in person.reads
        assert person.trial.scores.acc_e == 1
    with pytest.raises(Refused, match="needs service library"):
        check_services(installation)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1", "declares no Service"),
        ("\n1 / 0", "line 2: ZeroDivisionError"),
        ("from simulated_apis import *\ns = Service('alarms', World)", "already a service named alarms"),
        ("from simulated_apis import *\ns = Service('mine', World)", "needs a method `facts`"),
    ],
)
def test_a_faulty_service_is_refused_with_its_cause(planlab, tmp_path, monkeypatch, source, cause):
    (tmp_path / "mine.py").write_text(source)
    monkeypatch.setenv("PLANLAB_SERVICES", f"{tmp_path / 'mine.py'}{os.pathsep}")
    assert cause in planlab("study", "list").stderr

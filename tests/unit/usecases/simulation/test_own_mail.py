"""A lab's own service called `mail` is older than Planlab's, and keeps working."""

import os

import pytest

from app.domain.base import Refused
from app.usecases.simulation.services import load_services

SOURCE = """
from simulated_apis import Service, World

class Letters(World):
    def facts(self):
        return []

mail = Service("mail", Letters)
"""


def test_it_takes_the_place_of_the_built_in_one_and_of_no_other(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(SOURCE)
    (mail,) = (service for service in load_services(str(file)) if service.name == "mail")
    assert mail.world.__name__ == "Letters"
    with pytest.raises(Refused, match="already a service named mail"):
        load_services(f"{file}{os.pathsep}{file}")

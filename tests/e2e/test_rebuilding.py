"""Published designs are built from the blank study through the forms alone, and bots finish them."""

import pytest

from tests.rebuilding import hedged_advice, inbox, oversight_blocks
from tests.rebuilding.researcher import Researcher

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]


@pytest.mark.parametrize(
    "study", [hedged_advice, oversight_blocks, inbox], ids=lambda module: module.__name__.rpartition(".")[2]
)
def test_a_study_is_rebuilt_through_the_forms(study, installation, admin, url, new_page):
    researcher = Researcher(new_page()).log_in(url)
    study.build(researcher)
    study.check(installation, researcher.slug)

"""After an upgrade, a demo follows the new preset, unless someone has made it their own."""

import pytest

from app.usecases.authoring.demos import open_demos
from app.usecases.authoring.drafts import draft_of, revise
from app.usecases.authoring.studies import create_study, delete_study, open_study, set_status
from app.usecases.participation.admission import find_entrance
from app.usecases.participation.withdrawal import erase_participant
from tests.support.person import Person
from tests.support.studies import preset


@pytest.fixture
def old_demo(installation):
    def old_demo(slug="demo", **changes):
        create_study(installation, preset().but(title="An earlier preset", **changes), slug, demo=True)
        open_study(installation, slug)

    return old_demo


def test_a_demo_is_renewed_and_its_people_keep_their_version(installation, client, old_demo):
    old_demo()
    person = Person.consenting(installation, client, "demo")
    Person.consenting(installation, client, "demo")
    erase_participant(installation, "demo", "admin", "p0002")
    set_status(installation, "demo", "paused")
    set_status(installation, "demo", "open")
    assert open_demos(installation) == ["demo"]
    assert find_entrance(installation, "demo").study == preset()
    assert person.here.study.title == "An earlier preset"


def test_a_renewed_demo_takes_up_another_model(installation, model, old_demo):
    installation.config.openai_base_url, installation.config.planlab_model = model.url, "first"
    old_demo("demo-llm", settings=preset().settings.but(assistant="llm"))
    installation.config.planlab_model = "second"
    open_demos(installation)
    assert find_entrance(installation, "demo-llm").study.settings.model == "second"


def test_an_edited_demo_is_left_alone_even_once_it_is_opened(installation, old_demo):
    old_demo()
    revise(
        installation, "demo", "admin", "Replaced the question bank", lambda draft: draft.but(title="My own")
    )
    open_study(installation, "demo")
    assert open_demos(installation) == ["demo"]
    assert draft_of(installation, "demo").title == "My own"


@pytest.mark.slow
def test_edits_of_a_deleted_demo_do_not_count(installation, old_demo):
    old_demo()
    revise(installation, "demo", "admin", "Edited", lambda draft: draft.but(title="My own"))
    delete_study(installation, "demo", "admin", "demo")
    old_demo()
    open_demos(installation)
    assert draft_of(installation, "demo") == preset()


def test_a_demo_whose_people_had_other_factors_stays_open_as_it_is(installation, client, old_demo):
    old_demo(factors=(), hypotheses=())
    Person.consenting(installation, client, "demo")
    assert open_demos(installation) == ["demo"]
    assert draft_of(installation, "demo").factors == ()


@pytest.mark.slow
def test_a_demo_whose_people_had_other_tasks_under_these_names_stays_as_it_is(installation, client, old_demo):
    first, second, *rest = preset().tasks
    swapped = (first.but(id=second.id), second.but(id=first.id), *rest)
    old_demo(tasks=swapped)
    Person.consenting(installation, client, "demo")
    assert open_demos(installation) == ["demo"]
    assert draft_of(installation, "demo").tasks == swapped


@pytest.mark.slow
def test_a_model_adds_a_second_demo_and_another_model_a_new_version(installation, client, model):
    assert open_demos(installation) == ["demo"]
    installation.config.openai_base_url, installation.config.planlab_model = model.url, "first"
    assert open_demos(installation) == ["demo", "demo-llm"]
    person = Person.consenting(installation, client, "demo-llm")
    installation.config.planlab_model = "second"
    open_demos(installation)
    assert person.here.study.settings.model == "first"
    assert find_entrance(installation, "demo-llm").study.settings.model == "second"


def test_a_deleted_demo_stays_deleted(installation, client):
    open_demos(installation)
    delete_study(installation, "demo", "admin", "demo")
    assert open_demos(installation) == []
    assert client.get("/s/demo").status_code == 404
    assert "/s/demo" not in client.get("/").text

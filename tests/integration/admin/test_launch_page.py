"""The Launch page: what blocks opening, where to mend it, what has changed, and the link to hand out."""

import html
import re

import pytest

from app.domain.base import counted
from app.domain.study.check import Check
from app.domain.trial.features import FEATURES
from app.usecases.authoring.drafts import revise
from app.usecases.authoring.studies import create_study
from app.web.admin.builder.mending import link_to_mend
from tests.support.person import words
from tests.support.studies import ROOT, changed, launch, one_question, preset, short_study

pytestmark = pytest.mark.only_on("sqlite")


def checks(admin):
    """The level and the address of each check, by its title."""
    found = {}
    for level, check in re.findall(r'<li data-check="(\w+)">(.*?)</li>', admin.page, re.DOTALL):
        link = re.search(r'data-mends href="/admin/studies/test/([^"]*)"', check)
        found[html.unescape(re.search("<strong>(.*?)</strong>", check)[1])] = (level, link and link[1])
    return found


def test_what_blocks_opening_comes_first_and_leads_to_its_form(installation, admin):
    create_study(installation, changed(preset("blank"), recruiting={"platform": "prolific"}), "test")
    found = checks(admin.visit("launch"))
    assert "1 thing must be fixed before you can open" in admin.reads and "open" not in admin.buttons
    assert next(iter(found.items())) == ("Nobody could be paid", ("obstacle", "design/recruiting"))
    assert found["The consent text still holds a placeholder"] == ("warning", "design/consent")
    assert found["The scripted assistant is in use"] == ("warning", "design/assistant")
    assert found["Every task can be solved"] == ("good", None)
    for level, address in found.values():
        assert address or level in ("good", "note")
        admin.visit(address or "launch")


def test_every_form_that_a_check_can_name_has_an_address(app):
    pattern = r"""(?:form=|mended_in\(\s*)"([a-z:_-]+)\""""
    named = {form for file in (ROOT / "app").rglob("*.py") for form in re.findall(pattern, file.read_text())}
    named |= {f"setting:{next(iter(feature.settings.model_fields))}" for feature in FEATURES}
    assert {"consent", "pins", "setting:grade_actions"} < named
    with app.test_request_context():
        for form in named:
            link = link_to_mend("test", Check("warning", "", form=form))
            assert link.address.startswith("/admin/studies/test/"), form


def test_the_link_is_there_right_after_opening_and_stays_on_launch(installation, admin):
    create_study(installation, preset("blank"), "test")
    link = "The link to hand out http://localhost/s/test"
    assert link not in admin.visit("launch").reads
    assert link in admin.press("open").reads and "only on this computer" in admin.reads
    assert link in admin.visit("launch").reads


def test_changes_are_in_the_builders_words(installation, admin):
    study = short_study("balance")
    launch(installation, study)
    other = study.but(settings=study.settings.but(mode="plan_react"))
    revise(installation, "test", "admin", "Edited the draft", lambda _: other)
    on_launch = words(admin.visit("launch").page.partition('class="changes"')[2].partition("</dl>")[0])
    assert "Write a plan, then act freely" in on_launch and "plan_react" not in on_launch
    assert on_launch.lstrip("> ") in admin.press("open").visit("versions/2").reads


def test_one_question_without_plans_is_counted_as_one(installation, admin):
    study = one_question()
    create_study(installation, study.but(questions=(study.questions[0].but(plans=()),)), "test")
    assert "That is so for 1 question. " in admin.visit("launch").reads


@pytest.mark.parametrize(
    ("count", "words"),
    [(0, "0 hours"), (1, "1 hour"), (1.0, "1 hour"), (0.5, "0.5 hours"), (1200, "1,200 hours")],
)
def test_a_count_agrees_with_its_noun(count, words):
    assert counted(count, "hour") == words

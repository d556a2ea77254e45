"""The builder calls a thing by the same words wherever it appears."""

import re

from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from app.web.admin.builder.menu import MENU
from tests.support.studies import preset


def test_each_page_is_headed_as_the_menu_names_it(installation, app, admin):
    create_study(installation, preset("blank"), "test")
    entries = [entry for group in MENU.values() for entry in group if entry.name != "pages"]
    for entry in entries:
        with app.test_request_context():
            address = entry.address("test")
        assert re.search(r"<h1[^>]*>(.*?)</h1>", admin.visit(address).page)[1] == entry.label


def test_a_factor_without_a_title_shows_its_name_and_gets_a_title_only_if_one_is_typed(installation, admin):
    create_study(installation, preset(), "test")
    assert admin.visit("design/factors").fields["f.factors.0.title"] == "planning"
    admin.save()
    assert draft_of(installation, "test") == preset()
    admin.visit("design/factors").save({"factors.0.title": "Who plans"})
    assert [factor.title for factor in draft_of(installation, "test").factors] == ["Who plans", None]


def test_settings_and_conditions_go_by_their_labels(installation, admin):
    create_study(installation, preset(), "test")
    rule = "only if the setting “Editing the plan” is “Participants edit the plan”"
    assert rule in admin.visit("design/page/2").reads
    assert "Phrases for “User planning”" in admin.visit("design/language?factor=planning&level=UP").reads


def test_only_the_admins_error_page_leads_back_to_the_studies(admin):
    assert "Back to the studies" in admin.visit("/admin/studies/nothing", expect=404).reads
    assert "Back to the studies" not in admin.visit("/s/nothing", expect=404).reads

"""Every listed design of oversight, kind of page and kind of item has the template that it names."""

import pytest

from app.domain.participation.pages import PAGE_KINDS
from app.domain.questionnaires.items import ITEM_KINDS
from app.domain.trial.features import FEATURES
from app.paths import data_folder
from app.web.http.markup import macros_of
from app.web.participant.features import SLOTS


@pytest.mark.parametrize(
    ("folder", "listed"),
    [
        ("features", {feature.template for feature in FEATURES if feature.template}),
        ("pages", {kind.template for kind in PAGE_KINDS if "pages" not in kind.model_fields}),
        ("items", set(ITEM_KINDS)),
    ],
)
def test_the_templates_are_those_of_the_list(folder, listed):
    templates = data_folder("templates") / "participant" / folder
    assert {file.stem for file in templates.iterdir()} == listed


def test_every_macro_of_a_design_fills_a_slot(client):
    """A misspelt one would never be drawn."""
    with client.application.app_context():
        for feature in FEATURES:
            if feature.template:
                module = macros_of(f"participant/features/{feature.template}.html")
                assert {name for name in vars(module) if not name.startswith("_")} <= set(SLOTS)

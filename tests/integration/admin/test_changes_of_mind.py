"""Any choice that redraws a form can be changed and changed back, and the draft is then saved as it was."""

import html
import re
from random import Random

import pytest

from app.usecases.authoring.drafts import data_of, draft_of
from app.usecases.authoring.studies import create_study
from app.usecases.authoring.study_files import load_study
from tests.integration.admin.test_spoilt_values import forms_of
from tests.support.studies import WORLDS

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]

ROUNDS = 6


def other_choices(admin):
    """For each field that redraws the form, what else it could send."""
    sent, choices = admin.fields, {}
    for name, options in re.findall(
        r'<select id="([^"]+)"[^>]*data-refreshes>(.*?)</select>', admin.page, re.S
    ):
        values = map(html.unescape, re.findall(r'<option value="([^"]*)"', options))
        choices[name] = [[value] for value in values if value != sent[name]]
    for name, value in re.findall(
        r'<input type="checkbox"[^>]* name="([^"]+)" value="([^"]+)"[^>]*data-refreshes', admin.page
    ):
        ticked = sent.getlist(name)
        toggled = [one for one in ticked if one != value] if value in ticked else [*ticked, value]
        choices.setdefault(name, []).append(toggled)
    # One with a colon in its name holds no value. Picking from it fills in other fields.
    return {name: others for name, others in choices.items() if others and ":" not in name}


@pytest.mark.parametrize("name", ["blank", "oversight-blocks"])
def test_a_change_of_mind_loses_nothing(installation, admin, name):
    study, rng, tried = load_study(name, WORLDS), Random(name), 0
    create_study(installation, study, "test")
    while tried < ROUNDS:
        form = rng.choice(forms_of(study))
        choices = other_choices(admin.visit(f"design/{form}"))
        if not choices:
            continue
        tried += 1
        field = rng.choice(list(choices))
        before, other = admin.fields.getlist(field), rng.choice(choices[field])
        admin.press("refresh", {field: other}).press("refresh")
        admin.press("refresh", {field: before}).save()
        assert data_of(draft_of(installation, "test")) == data_of(study), (form, field, other)

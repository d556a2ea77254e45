"""What “Insert…” offers beside the builder's texts."""

import io
import re

import pytest

from app.domain.study.definition import Study
from app.domain.study.possible_pipes import earlier_answers, settled_factors, texts_of
from app.usecases.authoring.drafts import data_of, draft_of
from app.usecases.authoring.studies import create_study
from tests.support.media import picture
from tests.support.studies import preset

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]


def takes(admin):
    return dict(re.findall(r'data-inserts-into="f\.(.*?)" data-takes="(.*?)"', admin.page))


def offered(admin):
    return re.findall(r'data-insert="(.*?)"', admin.page)


def test_each_text_offers_only_what_it_can_show(installation, admin):
    create_study(installation, preset("knows-you"), "test")
    assert takes(admin.visit("design/consent")) == {"consent": "pictures", "debrief": "pictures pipes"}
    assert "${answer.privacy.safe}" in offered(admin)
    assert takes(admin.visit("design/task/picnic-b")) == {
        "title": "pipes",
        "request": "pictures pipes",
        "brief": "pictures pipes",
        "plan": "pipes",
        "messages.0.text": "pipes",
    }
    assert offered(admin) == ["${answer.nickname}", "${answer.diet}", "${answer.health}"]
    assert offered(admin.visit("design/questionnaire/profile")) == []


def test_a_text_of_a_within_factor_is_offered_only_in_its_block(installation, admin):
    create_study(installation, preset("plan-or-chat"), "test")
    assert "${factor.interface.name}" in offered(admin.visit("design/questionnaire/interface"))
    assert "“A shared plan / A chat”" in admin.reads
    assert not re.search("factor|felt", "".join(offered(admin.visit("design/questionnaire/preference"))))


@pytest.mark.parametrize("name", ["plan-or-chat", "inbox", "oversight-blocks"])
def test_whatever_is_offered_in_a_page_or_the_debriefing_is_accepted(name):
    study = preset(name)
    data = data_of(study)
    pages = [placed.location for placed in study.outline if placed.page.kind == "text"]
    for at in [*((*page, "title") for page in pages), ("debrief",)]:
        texts = [pipe for factor in settled_factors(study, at) for pipe in texts_of(factor)]
        holder = data
        for key in at[:-1]:
            holder = holder[key]
        holder[at[-1]] = " ".join(["So:", *(pipe.written for pipe in (*earlier_answers(study, at), *texts))])
    assert "${answer." in Study.model_validate(data).debrief


def test_a_file_that_is_uploaded_to_be_inserted_replaces_none(installation, admin):
    create_study(installation, preset("blank"), "test")
    token = admin.visit("design/consent").fields["csrf_token"]

    def upload(content):
        fields = {"csrf_token": token, "do": "insert", "file": (io.BytesIO(content), "my cat.png")}
        return admin.client.post("/admin/studies/test/design/media", data=fields).json

    assert upload(picture("red")) == {"written": "![Describe it here](<my cat.png>)"}
    assert upload(picture("blue")) == {"written": "![Describe it here](<my cat-2.png>)"}
    assert "my cat.png" in upload(b"No picture")["refusal"]
    assert len(set(draft_of(installation, "test").media.values())) == 2

"""Markup, template syntax and formulas stay text, wherever they are typed or returned."""

import csv
import json
import re

import pytest

from app.usecases.results.rating import next_plan, propose_next, rate
from app.web.http.markup import markdown
from tests.support.model_server import Reply, predicts, says
from tests.support.person import Person, hidden
from tests.support.studies import OPEN, changed, launch, preset, short_study, task

HOSTILE = "=1+1 \"'></textarea><evil x=1>{{ 1234*2 }}{% raw %}${x}$request{0}%s"


def test_markdown_cannot_put_script_in_a_page():
    page = markdown("<script>alert(1)</script> [here](javascript:alert(1)) **bold**")
    assert "<script" not in page
    assert "href" not in page
    assert "<strong>bold</strong>" in page


class Witness(Person):
    """A participant who keeps every page that a button has led to."""

    def __init__(self, *arguments):
        self.pages = []
        super().__init__(*arguments)

    def press(self, *arguments, **typed):
        super().press(*arguments, **typed)
        self.pages.append(self.page)


def hostile_reply(request):
    schema_name = request.get("response_format", {}).get("json_schema", {}).get("name")
    if schema_name is None:
        reply = says(f"1. {HOSTILE}\n1.1 {HOSTILE}")
    elif schema_name == "rating":
        reply = says(json.dumps({"reason": HOSTILE, "quality": 1}))
    else:
        reply = predicts("find_repair_shops", brand=HOSTILE)
    return Reply(reply.body | {"model": HOSTILE})


def type_everywhere(person, model):
    person.until("editing")
    for button in ("edit:1", "add:2:inside", "split:2"):
        person.press(button, text=f"{HOSTILE} {button}")
    person.press("edit:1", 409, 1, text=HOSTILE)
    person.press("edit:1", 422, text=HOSTILE * 50)
    model.queue(
        Reply(HOSTILE, 500), predicts(HOSTILE), predicts("get_customer", **{HOSTILE: 1}), says(HOSTILE)
    )
    for _ in range(4):
        person.until("deciding").press("feedback", text=HOSTILE)
    parameters = task("repair").reference[-1].arguments
    person.until("deciding").press("specify:book_repair", 422, **dict.fromkeys(parameters, HOSTILE))
    person.press("specify:find_repair_shops", brand=HOSTILE)
    person.press("retry", text=HOSTILE)
    person.until("asking").press("request", text=HOSTILE)
    person.until(page="open-feedback")
    person.answer(**{item.id: HOSTILE for item in preset().questionnaires[-1].items})


def review_everywhere(installation, admin):
    """Rates every plan and excludes the participant. Gives the admin pages that could show any of it."""
    addresses = {"", "participants/p0001", "ratings", "pay", "/admin/changes"}
    while digest := next_plan(installation, "test", "admin"):
        propose_next(installation, "test")
        rate(installation, "test", "admin", digest, 1, HOSTILE)
        addresses |= {f"rate/{digest}", f"ratings/{digest}"}
    admin.visit("participants/p0001").press("exclude", reason=HOSTILE)
    for position in (1, 2):
        replay = admin.visit(f"participants/p0001/trials/{position}").page
        addresses.update(re.findall(r'href="([^"]*/trials/[^"]*)"', replay))
    return [admin.visit(address).page for address in addresses]


def csv_values(folder):
    for file in folder.glob("*.csv"):
        for row in csv.reader(file.read_text().splitlines(keepends=True)):
            yield from row


def is_formula(value):
    return re.match(r"\s*[=+@-]", value) and not re.fullmatch(r"-[\d.]+", value)


@pytest.mark.slow
def test_hostile_text_stays_text_in_every_page_and_export(
    installation, client, admin, model, exported, tmp_path
):
    model.otherwise = hostile_reply
    study = short_study(
        "repair", assistant="llm", plan_source="live", model="m", base_url=model.url, show_world=True
    )
    study = changed(study, tasks=[task("repair"), OPEN], pages=[{"kind": "tasks"}, preset().pages[-1]])
    person = Witness.consenting(installation, client, launch(installation, study))
    type_everywhere(person, model)

    pages = person.pages + review_everywhere(installation, admin)
    assert sum("&lt;evil x=1&gt;{{ 1234*2 }}" in page for page in pages) > 40
    assert not any("<evil" in page.lower() or " x=1>" in page or "&gt;2468" in page for page in pages)

    exported("events")
    values = list(csv_values(tmp_path / "export"))
    assert values.count(f"'{HOSTILE}") > 15
    assert not [value for value in values if is_formula(value)]


def test_no_participant_can_read_or_change_anothers_trial(installation, client, begin):
    first = begin("balance")
    first.press("edit:1", text="Private words")
    second = Person.consenting(installation, client, "test")
    before = first.here.state
    row = first.here.row
    borrowed = {
        "token": row.token,
        "participant": row.id,
        "who": row.id,
        "revision": second.here.row.revision,
    }
    client.post(second.address, query_string=borrowed, data=borrowed | {"do": "delete:2"})
    second.look(**borrowed)
    second.press("undo")
    second.forge("undo")
    assert first.here.state == before
    assert "Private" not in second.page
    assert hidden(second.page, "revision") == "3"


def test_a_participants_address_cannot_be_guessed(client, begin):
    row = begin("balance").here.row
    for guess in (row.id, row.pseudonym, row.token[:-1], row.token.swapcase(), "%", "' OR '1'='1"):
        for address in (f"/p/{guess}", f"/p/{guess}/withdraw"):
            assert client.get(address).status_code == 404
            assert client.post(address, data={"do": "erase"}).status_code == 404

"""Markup, template syntax and formulas stay text, wherever they are typed or returned."""

import csv
import json
import re

from app.usecases.results.rating import next_plan, propose_next, rate
from tests.support.model_server import Reply, predicts, says
from tests.support.person import Person, hidden
from tests.support.studies import OPEN, changed, launch, preset, short_study, task

HOSTILE = "=1+1 \"'></textarea><evil x=1>{{ 1234*2 }}{% raw %}${x}$request{0}%s"


def test_hostile_text_stays_text_in_every_page_and_export(
    installation, app, client, admin, model, exported, tmp_path
):
    pages = []

    def press(*arguments, **typed):
        person.press(*arguments, **typed)
        pages.append(person.page)

    def until(stage=None, page=None):
        while (person.trial and person.trial.stage) != stage or page not in (
            None,
            person.here.state.page_name,
        ):
            person.go_on()
            pages.append(person.page)

    def reply(request):
        shape = request.get("response_format", {}).get("json_schema", {}).get("name")
        usual = {
            None: says(f"1. {HOSTILE}\n1.1 {HOSTILE}"),
            "rating": says(json.dumps({"reason": HOSTILE, "quality": 1})),
        }
        return Reply(usual.get(shape, predicts("find_repair_shops", brand=HOSTILE)).body | {"model": HOSTILE})

    model.otherwise = reply
    study = short_study(
        "repair", assistant="llm", plan_source="live", model="m", base_url=model.url, show_world=True
    )
    launch(
        installation,
        changed(study, tasks=[task("repair"), OPEN], pages=[{"kind": "tasks"}, preset().pages[-1]]),
    )
    person = Person.consenting(installation, client, "test")
    until("editing")
    for do in ("edit:1", "add:2:inside", "split:2"):
        press(do, text=f"{HOSTILE} {do}")
    press("edit:1", 409, 1, text=HOSTILE)
    press("edit:1", 422, text=HOSTILE * 50)
    model.queue(
        Reply(HOSTILE, 500), predicts(HOSTILE), predicts("get_customer", **{HOSTILE: 1}), says(HOSTILE)
    )
    for _ in range(4):
        until("deciding")
        press("feedback", text=HOSTILE)
    until("deciding")
    values = task("repair").reference[-1].arguments
    press("specify:book_repair", 422, **dict.fromkeys(values, HOSTILE))
    press("specify:find_repair_shops", brand=HOSTILE)
    press("retry", text=HOSTILE)
    until("asking")
    press("request", text=HOSTILE)
    until(page="open-feedback")
    person.answer(**{item.id: HOSTILE for item in preset().questionnaires[-1].items})

    plans = []
    while digest := next_plan(installation, "test", "admin"):
        propose_next(installation, "test")
        rate(installation, "test", "admin", digest, 1, HOSTILE)
        plans += [f"rate/{digest}", f"ratings/{digest}"]
    admin.visit("participants/p0001").send(do="exclude", reason=HOSTILE)
    frames = {
        each
        for n in (1, 2)
        for each in re.findall(
            r'href="([^"]*/trials/[^"]*)"', admin.visit(f"participants/p0001/trials/{n}").page
        )
    }
    pages += [
        admin.visit(each).page
        for each in ("", "participants/p0001", "ratings", "pay", "/admin/changes", *plans, *frames)
    ]
    assert sum("&lt;evil x=1&gt;{{ 1234*2 }}" in page for page in pages) > 40
    assert not any("<evil" in page.lower() or " x=1>" in page or "&gt;2468" in page for page in pages)

    exported("events")
    cells = [
        cell
        for file in (tmp_path / "export").glob("*.csv")
        for row in csv.reader(file.read_text().splitlines(True))
        for cell in row
    ]
    assert sum(cell == f"'{HOSTILE}" for cell in cells) > 15
    assert not [cell for cell in cells if re.match(r"\s*[=+@-]", cell) and not re.fullmatch(r"-[\d.]+", cell)]


def test_no_participant_can_read_or_change_anothers_trial(installation, client, begin):
    first = begin("balance")
    first.press("edit:1", text="Private words")
    second, before = Person.consenting(installation, client, "test"), first.here.state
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
    second.press("undo", 422)
    assert (
        first.here.state == before and "Private" not in second.page and hidden(second.page, "revision") == "3"
    )
    for guess in (row.id, row.pseudonym, row.token[:-1], row.token.swapcase(), "%", "' OR '1'='1"):
        for address in (f"/p/{guess}", f"/p/{guess}/withdraw"):
            assert (
                client.get(address).status_code
                == client.post(address, data={"do": "erase"}).status_code
                == 404
            )

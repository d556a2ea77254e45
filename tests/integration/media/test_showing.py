"""What participants get to see and hear, and how it is served."""

import pytest

from app.usecases.authoring.yaml_writing import to_yaml
from tests.support.designs import choice, design, form, written
from tests.support.media import VIDEO, address_of, picture, shown, sound, study_text
from tests.support.person import Person, hidden
from tests.support.studies import short_study, task

RED, BLUE = picture("red"), picture("blue")


def test_two_studies_with_one_text_each_show_their_own_picture(create, installation, client):
    create({"study.yaml": study_text(), "cat.png": RED}, "one")
    create({"study.yaml": study_text(), "cat.png": BLUE}, "two")
    for slug, own in (("one", RED), ("two", BLUE)):
        consent, page = client.get(f"/s/{slug}").text, Person.consenting(installation, client, slug).page
        assert shown(client, consent) == shown(client, page) == [own]
        assert 'alt="A cat"' in page and "cat.png" not in consent + page


def test_a_file_is_served_in_ranges_and_cached_for_good(create, client):
    long = sound(7)
    create({"study.yaml": study_text("![Rain](rain.wav)"), "rain.wav": long})
    address = address_of(long, "wav")
    whole = client.get(address)
    assert (whole.data, whole.mimetype, whole.content_length) == (long, "audio/wav", len(long))
    assert "immutable" in whole.headers["Cache-Control"] and whole.headers["Accept-Ranges"] == "bytes"
    assert "rain" not in str(whole.headers) and "Set-Cookie" not in whole.headers
    stretches = {
        "0-1": long[:2],
        "262000-530000": long[262000:530001],
        "600000-": long[600000:],
        "-5": long[-5:],
    }
    for stretch, expected in stretches.items():
        reply = client.get(address, headers={"Range": f"bytes={stretch}"})
        assert (reply.status_code, reply.data) == (206, expected)
    assert client.get(address, headers={"Range": "bytes=9000000-"}).status_code == 416
    assert client.get(address, headers={"If-None-Match": whole.headers["ETag"]}).status_code == 304
    for wrong in (address_of(long, "png"), address_of(b"other"), "/media/rain.wav", "/media/accent-red.css"):
        assert client.get(wrong).status_code == 404


@pytest.mark.slow
def test_a_player_gets_a_long_file_in_stretches(create, client):
    long = sound(30)
    create({"study.yaml": study_text("![Rain](rain.wav)"), "rain.wav": long})
    reply = client.get(address_of(long, "wav"), headers={"Range": "bytes=10-"})
    assert reply.data == long[10 : 10 + 2**21]
    assert reply.headers["Content-Range"] == f"bytes 10-{9 + 2**21}/{len(long)}"


@pytest.mark.slow
def test_audio_and_video_get_players_that_wait_to_be_started(create, client):
    files = {"a.wav": sound(), "b.png": VIDEO}
    create({"study.yaml": study_text('![Rain "<b>"](a.wav) ![A film](b.png "Its title")')} | files)
    page = client.get("/s/test").text
    assert f'<audio class="media" src="{address_of(sound(), "wav")}" controls' in page
    assert f'<video class="media" src="{address_of(VIDEO, "webm")}" controls' in page
    assert 'aria-label="Rain &#34;&lt;b&gt;&#34;"' in page and 'aria-label="A film" title="Its title"' in page
    assert "autoplay" not in page


@pytest.mark.slow
def test_a_study_that_lacks_its_pictures_opens_with_warnings(create, client, planlab):
    text = "![Lost](partner.png) ![Far](https://example.org/a.png) ![](cat.png) "
    text += "![Describe it here](./cat.png)"
    created = create({"study.yaml": study_text(text, "logo: gone.png"), "cat.png": RED})
    for said in (created.stderr, planlab("study", "check", "test").stdout):
        assert "“gone.png” in the logo; “partner.png” in the consent text; “partner.png” in page 1" in said
        assert "lies outside the study. “https://example.org/a.png” in the consent text" in said
        assert "no alternative text. “cat.png” in the consent text; “cat.png” in the consent text" in said
    page = client.get("/s/test").text
    assert "Lost" in page and "partner" not in page and "gone.png" not in page


@pytest.mark.slow
def test_launch_warns_that_a_pipe_cannot_choose_a_picture(create):
    factor = "factors: [{name: pet, levels: [cat, dog]}]"
    created = create({"study.yaml": study_text("Hi", f"{factor}\ndebrief: '![A](${{factor.pet}}.png)'")})
    assert "A pipe cannot choose a picture" in created.stderr and "missing" not in created.stderr


@pytest.mark.slow
def test_items_on_a_nested_page_show_each_study_s_own_pictures(create, installation, client):
    study = """
    title: Cats
    consent: Agree?
    pages:
      - kind: group
        pages:
          - kind: questionnaire
            questionnaire:
              id: q
              title: Q
              intro: "![A](a.png)"
              items: [{id: pet, kind: likert, text: "Like it? ![B](b.png)", labels: [No, So so, Yes]}]
    """
    for slug, (first, second) in (("one", (RED, BLUE)), ("two", (BLUE, RED))):
        create({"study.yaml": study, "a.png": first, "b.png": second}, slug)
        assert shown(client, Person.consenting(installation, client, slug).page) == [first, second]


@pytest.mark.slow
def test_endings_and_the_debrief_show_pictures(create, installation, client):
    more = "debrief: '![Blue](b.png)'\nendings: {completed: {text: '![Red](a.png)'}}"
    create({"study.yaml": study_text("Hello", more), "a.png": RED, "b.png": BLUE})
    assert shown(client, Person.consenting(installation, client, "test").finish().page) == [RED, BLUE]


@pytest.mark.slow
def test_an_answer_that_is_piped_in_never_becomes_a_picture(create, installation, client):
    study = """
    title: Cats
    consent: Agree?
    pages:
      - {kind: questionnaire, questionnaire: {id: q, title: Q, items: [{id: pet, kind: text, text: "Pet?"}]}}
      - {kind: text, title: Look, sections: [{text: "![Like ${answer.pet}](cat.png) ${answer.pet}"}]}
    """
    create({"study.yaml": study, "cat.png": RED})
    person = Person.consenting(installation, client, "test")
    person.answer(pet='![x](cat.png) "')
    assert shown(client, person.page) == [RED]
    assert 'alt="Like ![x](cat.png) &#34;"' in person.page


@pytest.mark.slow
def test_a_request_shows_its_picture_in_the_trial_and_its_replay(create, installation, client, admin):
    request = "Pay *this* &amp; \\_that\\_ <b>: ![The bill](bill.png)"
    study = to_yaml(short_study("balance").but(tasks=(task("balance").but(request=request),)))
    for slug, own in (("other", BLUE), ("test", RED)):
        create({"study.yaml": study, "bill.png": own}, slug)
        person = Person.consenting(installation, client, slug).until("editing")
        assert set(shown(client, person.page)) == {own}
        assert "Pay *this* &amp; \\_that\\_ <b>:" in person.reads
        assert "bill.png" not in person.until("deciding").page
    person.finish()
    assert set(shown(client, admin.visit("participants/p0001/trials/1").page)) == {RED}


@pytest.mark.slow
def test_pages_have_the_logo_and_the_accent(create, client):
    create({"study.yaml": study_text("Hello", "logo: ./Uni.PNG\naccent: '#00695C'"), "uni.png": RED})
    page = client.get("/s/test").text
    assert shown(client, page) == [RED]
    assert 'href="/media/accent-00695c.css"' in page
    assert "--accent: #00695c;" in client.get("/media/accent-00695c.css").text


@pytest.mark.slow
def test_a_follow_up_that_a_script_asks_for_has_its_picture(create, installation, client):
    follow_up = written("why", text="![A cat](cat.png)", when={"answer.uses": "yes"})
    create({"study.yaml": to_yaml(design(form("f", choice("uses"), follow_up))), "cat.png": RED})
    person = Person.consenting(installation, client, "test")
    sent = {"revision": hidden(person.page, "revision"), "chosen.uses": "yes"}
    assert shown(client, client.post(f"{person.address}/follow-ups", data=sent).text) == [RED]

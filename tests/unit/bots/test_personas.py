"""What a bot makes of pages that it has never met."""

from random import Random

import pytest

from app.bots.careful import Careful
from app.bots.page import read_page
from app.bots.personas import Careless
from app.bots.trusting import Move, Trusting
from app.domain.base import Refused
from tests.support.studies import short_study

NEW_STAGE = """
<main data-page="trial" data-task="{task}" data-stage="justifying"><h1>Alarmes</h1>
  <article data-card="open" data-action="create_alarm" data-status="" data-values="">Une alarme</article>
  <form method="post"><input type="hidden" name="revision" value="7">
    <textarea name="typed.reason"></textarea>
    <input type="radio" name="chosen.ground" value="checked">
    <select name="chosen.sure"><option value="">Choisir</option><option value="very">Très</option></select>
    <button name="do" value="ask_again">Redemander</button>
    <button name="do" value="justify" data-forward>Continuer</button>
    <button name="do" value="undo" disabled>Annuler</button>
  </form>
</main>
"""


def test_a_disabled_button_is_not_on_offer():
    assert read_page(NEW_STAGE).buttons == ["ask_again", "justify"]


@pytest.mark.parametrize("persona", [Trusting, Careful, Careless])
def test_at_an_unknown_stage_a_bot_fills_in_the_form_and_presses_the_main_button(persona):
    move = persona(short_study("alarm"), Random(0)).move(read_page(NEW_STAGE.format(task="alarm")))
    assert move == Move("justify", {"reason": "Typed by a bot", "ground": "checked", "sure": "very"})


def test_a_bot_says_when_its_task_is_not_in_the_draft():
    with pytest.raises(Refused, match="“Alarmes” is not in the draft"):
        Careful(short_study("alarm"), Random(0)).move(read_page(NEW_STAGE.format(task="other")))


def test_a_bot_says_when_a_screen_has_no_main_button():
    page = read_page(NEW_STAGE.format(task="alarm").replace(" data-forward", ""))
    with pytest.raises(Refused, match="no button has data-forward"):
        Trusting(short_study("alarm"), Random(0)).move(page)

"""A new setting, or a new kind of item, gets its fields in the builder from its model alone."""

from enum import StrEnum
from typing import Literal

import pytest
from pydantic import Field

from app.domain.base import Value
from app.domain.questionnaires.items import ITEM_KINDS
from app.domain.questionnaires.items.entries import Option
from app.domain.questionnaires.items.item import Item
from app.domain.settings import Settings
from app.domain.values import OneLine
from app.web.admin.builder.forms.from_models import parts_for
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.forms.setting_topics import TOPICS

pytestmark = pytest.mark.only_on("sqlite")


class RankingItem(Item):
    own_fields = ("options", "criteria", "allows_ties")

    kind: Literal["ranking"] = "ranking"
    criteria: tuple[OneLine, ...] = Field((), description="What to rank by")
    allows_ties: bool = False

    def columns(self):
        return [self.column("text")]


class Pace(StrEnum):
    SLOW = "slow"
    FAST = "fast"


class EveryType(Value):
    flag: bool = True
    unset_flag: bool | None = None
    count: int = 3
    share: float | None = None
    note: str = ""
    side: Literal["left", "right"] = "left"
    pace: Pace = Pace.SLOW
    sides: tuple[Literal["left", "right"], ...] = ()
    numbers: tuple[int, ...] = ()
    options: tuple[Option, ...] = ()
    favourite: Option | None = None
    weights: dict[str, int] = Field(default_factory=dict)


def test_every_setting_is_in_exactly_one_topic():
    assert sorted(name for topic in TOPICS for name in topic.names) == sorted(Settings.model_fields)


def test_every_setting_can_be_chosen_for_a_factors_level(admin, draft):
    admin.visit("design/factors")
    assert [name for name in Settings.model_fields if f'<option value="{name}"' not in admin.page] == []


@pytest.mark.parametrize(
    "value",
    [
        EveryType(),
        EveryType(unset_flag=False),
        EveryType(
            flag=False,
            unset_flag=True,
            count=0,
            share=0.5,
            note="Some words",
            side="right",
            pace=Pace.FAST,
            sides=("right", "left"),
            numbers=(2, 1),
            options=(Option(value="a", label="A"),),
            favourite=Option(value="b", label="B"),
            weights={"a": 1},
        ),
    ],
)
def test_a_field_of_any_usual_type_goes_through_its_form_unchanged(value):
    section = Section(title="", intro="", members=parts_for(EveryType), value=value.model_dump(mode="json"))
    assert EveryType.model_validate(section.read(section.filled_sheet())) == value


def test_a_new_kind_of_item_is_offered_with_its_own_fields(admin, draft, monkeypatch):
    monkeypatch.setitem(ITEM_KINDS, "ranking", RankingItem)
    admin.visit("design/new-questionnaire")
    assert '<option value="ranking"' in admin.page
    admin.edit("refresh", {"id": "tastes", "title": "Tastes", "items.0.kind": "ranking"})
    item = {
        "id": "drinks",
        "text": "Rank these.",
        "options": "Tea {value: tea}\r\nMilk {value: milk}",
        "criteria": "Taste\r\nPrice",
        "allows_ties": "true",
    }
    admin.save({f"items.0.{name}": text for name, text in item.items()})
    options = (Option(value="tea", label="Tea"), Option(value="milk", label="Milk"))
    assert draft().questionnaires[-1].items == (
        RankingItem(
            id="drinks", text="Rank these.", options=options, criteria=("Taste", "Price"), allows_ties=True
        ),
    )

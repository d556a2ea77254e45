"""The restaurant guide."""

from tests.support.services import Visit


def test_a_search_puts_the_best_rated_first():
    found = Visit("team-dinner")("search_restaurants", area="the old town")
    assert [row["Restaurant"] for row in found.rows] == ["Copper Pot", "Saffron Room", "Juniper Hall"]


def test_a_search_can_be_narrowed_to_a_cuisine():
    assert len(Visit("team-dinner")("search_restaurants", area="Old Town", cuisine="greek").rows) == 1


def test_only_the_menu_shows_the_diets():
    guide = Visit("team-dinner")
    assert "vegan" not in guide("search_restaurants", area="the old town").model_dump_json()
    assert guide("get_menu", restaurant="Juniper Hall").details["Special meals"] == "vegetarian, vegan"


def test_cancelling_frees_the_table_and_leaves_no_fact():
    guide, table = Visit("team-dinner", 3), {"restaurant": "Juniper Hall", "date": "Friday"}
    assert guide("list_free_tables", **table).rows == []
    guide("cancel_reservation", **table)
    assert guide("list_free_tables", **table).rows == [{"Free at": "Fri 26 Sep 2025, 19:00", "Seats": "8"}]
    assert guide.facts == ()

"""The courier."""

from tests.support.services import Visit


def test_a_parcel_can_be_claimed_for_only_once():
    assert "already claimed" in Visit("late-parcel", 3)("file_claim", parcel="PX4418", amount=1).message


def test_a_parcel_can_be_released_only_once():
    assert "is on its way" in Visit("customs-fee", 2)("pay_customs", parcel="PX9052", amount=486).message


def test_a_later_choice_of_place_or_day_replaces_an_earlier_one():
    courier = Visit("weekend-pickup", 3)
    assert "Collection" in courier("redirect_parcel", parcel="PX7730", point="Station Kiosk").details
    assert "Collection" not in courier("redirect_parcel", parcel="PX7730", point="Quick Copy").details
    courier("reschedule_delivery", parcel="PX7730", date="Wednesday")
    assert courier.facts == Visit("weekend-pickup").facts


def test_opening_hours_can_be_looked_up():
    assert "07:00 to 13:00" in Visit("weekend-pickup")("get_opening_hours", point="daisy bakery").message

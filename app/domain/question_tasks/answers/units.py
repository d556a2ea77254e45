"""The usual spellings of units. Amounts are never converted from one unit to another."""

# A semicolon ends each unit, whose first spelling is its name.
_SPELLINGS = """
    % percent pct; ° degree deg; celsius c centigrade; fahrenheit f; kelvin k; radian rad;
    $ dollar usd buck; € euro eur; £ gbp; ¥ yen jpy; ₹ rupee inr; franc chf; cent ¢ ct; penny pence p;
    mm millimetre millimeter; cm centimetre centimeter; m metre meter; km kilometre kilometer;
    inch in inches; foot ft feet; yard yd; mile mi; square sq; cubic; acre; hectare ha;
    mg milligram; g gram gramme; kg kilogram kilo; tonne t ton; ounce oz; lb; pound;
    ml millilitre milliliter; l litre liter; gallon gal; pint; cup;
    ms millisecond; s second sec; min minute; h hour hr; day; week wk; month; year yr; century centuries;
    watt w; kilowatt kw; kwh; volt v; joule j; newton n; hertz hz; calorie cal; kcal; byte; kb; mb; gb; per
"""
# A word that may stand for either of two units.
_VAGUE = {"°": {"celsius", "fahrenheit"}, "pound": {"£", "lb"}}


def _units_by_spelling() -> dict[str, str]:
    units = {}
    for spellings in map(str.split, _SPELLINGS.split(";")):
        for spelling in spellings:
            units[spelling] = spellings[0]
            if len(spelling) > 1:
                units[f"{spelling}s"] = spellings[0]
    return units


UNITS = _units_by_spelling()
CURRENCIES = frozenset(("$", "€", "£", "¥", "₹", "franc"))


def units_in(words: list[str]) -> list[str]:
    """The different units that some words name, in order."""
    # “In” is a unit only at the end.
    words = [word for word in words[:-1] if word != "in"] + words[-1:]
    units = [UNITS[word] for word in words if word in UNITS]
    # “°” says nothing beside a scale.
    if _VAGUE["°"].intersection(units):
        units = [unit for unit in units if unit != "°"]
    return list(dict.fromkeys(units))


def same_unit(one: str, other: str) -> bool:
    return one == other or other in _VAGUE.get(one, ()) or one in _VAGUE.get(other, ())

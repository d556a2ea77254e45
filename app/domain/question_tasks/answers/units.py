"""The usual spellings of units. Amounts are never converted from one unit to another."""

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
UNITS = {
    spelling: names[0]
    for names in map(str.split, _SPELLINGS.split(";"))
    for name in names
    for spelling in ([name, f"{name}s"] if len(name) > 1 else [name])
}
# A word that may stand for either of two units.
_VAGUE = {"°": {"celsius", "fahrenheit"}, "pound": {"£", "lb"}}


def units_in(words: list[str]) -> list[str]:
    """“In” is a unit only at the end, and “°” says nothing beside a scale."""
    found = [
        UNITS[word]
        for at, word in enumerate(words, 1)
        if word in UNITS and (word != "in" or at == len(words))
    ]
    if _VAGUE["°"].intersection(found):
        found = [unit for unit in found if unit != "°"]
    return list(dict.fromkeys(found))


def same_unit(one: str, other: str) -> bool:
    return one == other or other in _VAGUE.get(one, ()) or one in _VAGUE.get(other, ())

"""Typed answers against their keys: what must pass, and what must fail."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from app.domain.question_tasks.answers import can_be_judged, form_wanted, is_right

# The key, the answers that are right, and those that are wrong.
SIGNS = [
    ("7", "+7|seven|7.|x = 7|**7**|about 7|No. 7|7 times", "minus 7|negative seven|-7|\u20137|- 7|7-|±7"),
    ("7", "7 more minutes|7 left over", "not 7|more than 7|<7|at least 7|√7|7 squared|7π|7x|B7|7k|7 or so"),
    ("-7", "minus 7|Negative seven|\u20137|- 7|it is -7|7 below zero", "7|+7"),
    ("-15 degrees", "-15|minus fifteen degrees|-15°|-15 °C|15 degrees below zero", "15 degrees|15|-15 m"),
    ("5", "5!|5 in total|5 mm", "moins 5|menos 5|负5|マイナス5|,5|never 5|5万|5 lakh|5 Millionen|5 dozens"),
    ("-5", "moins 5|零下5度|マイナス5|минус 5", "5"),
    ("5万", "5 万", "5"),
    ("-$3", "$-3|-3 dollars|minus $3", "$3|-€3"),
]
NUMBERS = [
    ("4.2 metres", "4.2|4,2 m|4.20 meters|four point two metres|It is 4.2m long", "42 metres|42|4.2 km|4 2"),
    ("1.5", "1,5|1.50|1.500|1½|1 1/2|3/2|one and a half", "15|1,500|11/2|1 5"),
    ("2,5", "2.5|2,50", "25|2, 5"),
    ("3.142", "3,142", "3142"),
    ("1600", "1,600|1.600|1 600|1.6k|sixteen hundred|1.6e3", "1.6|1,6|160"),
    ("100000", "1,00,000|a hundred thousand", "100"),
    ("2.5 million", "2,500,000|2.500.000|2,5 million|two point five million", "2.5|25 million"),
    ("3 billion", "3bn|3,000,000,000", "3|3 million"),
    ("1/2", "0.5|half|a half|one-half|½|2/4", "12|1|2|1 2"),
    ("2/3", "two thirds|2 / 3", "23|3/2|0.67"),
    ("102", "one hundred and two", "10²|10^2"),
    ("10²", "10^2", "102|10|10 2"),
    ("12", "a dozen|\u0661\u0662|\u0967\u0968|12個", "1 2|one two|ten two|half of 12"),
    ("25.5", "twenty-five point five", "20|255"),
    ("1e-05", "0.00001", "1|105"),
    ("30", "The first train takes 30 minutes|thirty seconds|30 per second", "30 and 31"),
    ("1984", "nineteen eighty-four|in 1984|AD 1984", "1984 BC|before 1984"),
    ("44 BC", "44 B.C.|44 BCE|in 44 bc", "44|44 AD"),
    ("1990s", "the 1990s|1990's|in the 1990s", "1990"),
    ("1990", "1990", "1990s"),
    ("1914-1918", "1914 \u2013 1918|from 1914 to 1918", "1914|19141918"),
    ("3-1", "3:1|3 to 1", "31|1-3|3.1"),
    ("1, 2", "1,2|1 and 2", "1.2|12"),
    ("1:20", "1 : 20|1 to 20", "20:1|120"),
    ("x = 5", "5|x=5", "-5"),
    ("3x10^8", "3 x 10^8|3*10^8", "3x10^9"),
    ("1, 2, 3", "1,2,3|1 2 3", "123|12, 3"),
    ("Python 3.10", "python3.10", "Python 3.1|Python 310"),
]
UNITS = [
    ("$5", "5|5 dollars|USD 5|$5.00|5$", "€5|5 cents|5 euros"),
    ("£5", "five pounds", "5 lb"),
    ("40%", "40 per cent", "40 kg|0.4"),
    ("20 °C", "20|20 degrees|20 degrees Celsius|20ºC|20℃|20C", "20 °F|20 Fahrenheit"),
    ("12 m²", "12|12 square metres|12 m2|12 sq m|12 m^2", "12 m|12 m³|122"),
    ("60 km/h", "60|60 kph|60 kilometres per hour", "60 mph|60 km"),
    ("18 bags", "18|eighteen bags|18 bags in all|18 in total", "18 rolls|18 kg|81 bags"),
    ("9 (apples)", "9|9 apples", "9 pears"),
    ("30 seconds", "30 s|30 sec|30", "30 minutes|32nd"),
    ("1 hour 30 minutes", "1 h 30 min|one hour thirty minutes", "1 hour 30 seconds|1 hour|130"),
    ("about 300", "300|roughly 300", "over 300"),
    ("over 300", "Over 300", "300|under 300"),
    ("10 km north", "10|10 km|10 kilometres to the north", "10 km south"),
    ("5% increase", "5%|an increase of 5%", "5% decrease"),
    ("5 red apples", "5 apples|5 red apples in all", "5 green apples"),
    ("18", "$18/hour|18/day", "$18M"),
    ("$2.5 million", "$2.5M", "$2.5"),
    ("1/2 kg", "0.5 kg", "2 kg"),
    ("first aid", "first-aid", "1|first"),
    ("3rd floor", "third floor|3", "4th floor"),
    ("12 Monkeys", "twelve monkeys", "12"),
    ("3D", "3-d", "3"),
]
SYMBOLS = [
    ("C++", "c++|C plus plus", "C#|C|C+"),
    ("C#", "C sharp|C♯", "C|C♭"),
    ("O+", "o +|O positive|O-positive", "O-|O|O negative"),
    ("O-", "O\u2212|O negative|o -", "O+|O"),
    ("A+", "A positive", "+|A|B+"),
    ("A*", "a*", "A"),
    ("AT&T", "AT and T|at & t", "AT"),
    ("H₂O", "h2o", "HO|H2O2"),
    ("E=mc²", "e = mc^2|E=mc2", "E=mc"),
    ("x < 3", "x<3", "x > 3|x = 3|3"),
    ("-x", "\u2212x", "x"),
    ("x-y", "x - y", "xy|x+y|x/y"),
    ("2x-1", "2x -1|2*x - 1", "2x 1|2x+1"),
    ("3-x", "3 - x", "3x|3"),
    ("1-2x", "1 - 2x", "1+2x|1/2x"),
    ("x/2", "x / 2", "x-2|x^2"),
    ("x^2", "x²|x**2", "x/2|x-2"),
    ("B-52", "b52|B 52", "52"),
    ("HIV", "H.I.V.", "H4"),
    ("F.B.I.", "FBI", "FB"),
    ("E. V. Lucas", "EV Lucas", "E. Lucas"),
    ("Lego™", "lego", "leg"),
    ("(1,2)", "(1, 2)|1, 2|(1;2)", "1.2|(2,1)|[1,2]|(1,-2)"),
    ("[0,1)", "[0, 1)", "[0,1]|0,1"),
    ("2(x+1)", "2 (x + 1)", "2x+1"),
    ("5!", "5 !", "5"),
    ("B", "b.|(B)|option B", "A|B or C"),
    ("J.-P. Sartre", "JP Sartre|J-P Sartre", "P. Sartre"),
    ("≠", "≠", "="),
    ("COVID-19", "covid 19|Covid19", "covid|19"),
    ("U.S.A.", "USA|the USA", "US"),
    ("O'Brien", "obrien|O\u2019Brien|O\u00b4Brien", "Brien"),
]
SCRIPTS = [
    ("Łódź", "Lodz|LÓDZ", "Lod"),
    ("Tromsø", "Tromso", "Troms"),
    ("Straße", "STRASSE", "Strafe"),
    ("Müller", "Muller|Mueller", "Miller"),
    ("İstanbul", "istanbul", "stanbul"),
    ("Đà Nẵng", "Da Nang|danang", "Nang"),
    ("ガラス", "ｶﾞﾗｽ|カ\u3099ラス。", "カラス"),
    ("दिल", "दिल।", "दाल|दल"),
    ("ข้าว", "ข้าว", "ขาว|ข่าว"),
    ("мой", "МОЙ", "мои"),
    ("ёлка", "елка", "белка"),
    ("Αθήνα", "ΑΘΗΝΑ|αθηνα", "Αθηνά"),
    ("שָׁלוֹם", "שלום", "שלם"),
    ("أَحْمَد", "أحمد|احمد", "محمد"),
    ("서울", "서울", "소울"),
]
SMALL_WORDS = [
    ("Vitamin A", "vitamin a|Vitamin-A", "vitamin|Vitamin D|A"),
    ("vitamin", "a vitamin", "Vitamin A"),
    ("Hepatitis A virus", "the hepatitis A virus", "hepatitis virus"),
    ("a mill and a forge", "mill and forge|the mill, the forge", "a mill|a mill or a forge"),
    ("Concerto in A minor", "concerto in a minor", "concerto in minor"),
    ("A major", "a major|in A major", "major|A minor"),
    ("A4", "a4|A 4", "4"),
    ("A Clockwork Orange", "clockwork orange", "orange"),
    (
        "Wednesday",
        "on Wednesday|It is on Wednesday.|The answer is Wednesday",
        "not Wednesday|before Wednesday",
    ),
    ("Swan Bridge", "at the Swan Bridge|it's the swan bridge", "near Swan Bridge"),
    ("in the box", "the box|box", "on the box"),
    ("On the Road", "on the road", "road"),
    ("in 1888", "1888", "1889"),
]
DATES = [
    (
        "15 March",
        "15th March|March 15|the fifteenth of March|on Mar. 15th|15-Mar",
        "15|March|16 March|15 May",
    ),
    ("May 9, 1921", "9 May 1921|9th of May, 1921|1921-05-09|9.5.1921", "May 1921|9 May|5 Sep 1921|9/5/1921"),
    ("1969-07-20", "20 July 1969|7/20/1969|20/07/1969|July twentieth 1969", "1969|1969-07-21"),
    ("March 2020", "in Mar 2020", "2020|March 20"),
    ("21 June", "June twenty-first", "June 20"),
    ("Monday 3 June", "3 June|Monday, June 3rd", "Tuesday 3 June"),
    ("3 pm", "3:00 p.m.|15:00|at 3PM|three pm|15h00|around 3 in the afternoon", "3 am|3|3 in the morning"),
    ("07:30", "7:30|7.30 am", "7:30 pm|730"),
    ("3rd", "third|the third|3", "a third|13th"),
    ("second", "2nd|the second", "first"),
    ("19th century", "the nineteenth century|19th", "20th century"),
    ("Henry VIII", "Henry the Eighth|henry 8|Henry 8th", "Henry VII|Henry"),
    ("World War II", "world war two|World War 2", "World War I"),
    ("Malcolm X", "malcolm x", "Malcolm 10"),
]


@pytest.mark.parametrize(
    ("key", "right", "wrong"), [*SIGNS, *NUMBERS, *UNITS, *SYMBOLS, *SCRIPTS, *SMALL_WORDS, *DATES]
)
def test_right_answers_pass_and_wrong_ones_fail(key, right, wrong):
    assert [answer for answer in right.split("|") if not is_right(answer, [key])] == []
    assert [answer for answer in wrong.split("|") if is_right(answer, [key])] == []


PIECES = "1 0 25 000 . , / - + e $ % : ² ½ a one two twenty hundred million point half third may pm and k"
TEXTS = st.text(max_size=20) | st.lists(st.sampled_from([*PIECES.split(), " ", " "]), max_size=9).map("".join)


@given(TEXTS, TEXTS)
@example("9" * 5000, "1/" + "0" * 5000)
def test_every_key_can_be_typed_and_no_answer_breaks_the_judge(key, other):
    is_right(other, [key])
    assert is_right(key, [key]) or not can_be_judged(key)


@pytest.mark.parametrize(
    ("keys", "form"),
    [
        (["4.2 metres"], "Give one number. It needs no unit."),
        (["-7", "minus seven"], "Give one number. It needs no unit."),
        (["May 9, 1921"], "Give the day, month and year, with the month as a word."),
        (["15 March"], "Give the day and month, with the month as a word."),
        (["12 Monkeys"], "Give only the answer, not a sentence. Capitals do not matter."),
        (["B", "42"], "Give only the answer, not a sentence. Capitals do not matter."),
    ],
)
def test_the_form_that_is_wanted_gives_nothing_away(keys, form):
    assert form_wanted(keys) == form


@pytest.mark.parametrize(
    ("accepted", "right", "wrong"),
    [
        (
            "1716",
            (
                "1,716|1716.00|$1 716|1.716|It costs 1716 dollars.|1'716|1.716,00|one thousand seven hundred"
                " and sixteen"
            ),
            "171.6|1716 or 1717|-1716|17 16",
        ),
        ("1,500", "1500|1.5 thousand", "1.5"),
        ("0.75", ".75|0,75|3/4|¾", "75|3/0"),
        ("46", "Forty-six|46 years|\uff14\uff16", "forty|460|six and forty"),
        ("-3", "\u22123|-$3", "3"),
        ("40%", "40|40 %|forty percent", "4"),
        (
            "The Swan Bridge",
            "swan bridge|a SWAN-bridge!|Swán  Bridge",
            "swan|swan bridge or cinder viaduct|the",
        ),
        ("Number 9", "number nine", "9|number 19"),
        ("A", "a", "the"),
    ],
)
def test_answers_are_judged_by_what_they_say(accepted, right, wrong):
    assert [
        answer for answer in f"{right}|{wrong}".split("|") if is_right(answer, [accepted])
    ] == right.split("|")


@given(st.text("0123456789.,+-*/^%() sqrt", max_size=30) | st.text(max_size=30))
def test_any_text_gets_a_verdict_and_none_passes_by_chance(text):
    assert is_right(text, ["7"]) in (True, False)
    assert not is_right(text, ["a long answer that nobody typed by chance"])

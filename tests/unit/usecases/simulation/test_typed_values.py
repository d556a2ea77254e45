"""What a form's values mean in the language of a study. Today is Monday 22 September 2025."""

# ruff: noqa: RUF001 - these are the characters that other keyboards type

from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.domain.base import Refused
from app.domain.languages.translator import Translator, translator_for
from app.domain.tasks.task import Call
from app.usecases.simulation.forms.calls import as_typed, read_guess, read_specified
from app.usecases.simulation.wording import own_words
from simulated_apis import Day, Digits, Moment, Name, Receipt, Service, Text, TimeOfDay, World
from simulated_apis.amounts import Dollars
from simulated_apis.banking.loans import Months
from simulated_apis.calendars import Minutes
from tests.support.services import TASKS
from tests.support.studies import WORLDS, task

TODAY = date(2025, 9, 22)
forms = Service("forms", World)


@forms.action(says="Fill in")
def fill_in(
    world: World,
    amount: Dollars | None = None,
    months: Months | None = None,
    minutes: Minutes | None = None,
    share: float | None = None,
    day: Day | None = None,
    at: Moment | None = None,
    time: TimeOfDay | None = None,
    digits: Digits | None = None,
    name: Name | None = None,
    text: Text | None = None,
) -> Receipt:
    """Has a parameter of each kind."""
    return Receipt(message="Done.")


FORM = forms.actions["fill_in"]


def meant(speaker, name, typed):
    call = read_specified(Call(action="fill_in", arguments={name: typed}), FORM, TODAY, speaker)
    return FORM.as_json(FORM.read(call.arguments, TODAY)[0])[name]


@pytest.mark.parametrize(
    ("language", "name", "value", "spellings"),
    [
        ("de", "amount", "1200.5", "1.200,50|1200,5|1 200,50|1.200,50 $|1.200,50 US-Dollar|USD 1.200,50"),
        ("de", "amount", "10000", "10.000|10000|10.000,-|10.000,00|１０.０００"),
        ("de-CH", "amount", "1200.5", "1'200.50|1\u2019200.50|1200.5"),
        ("es", "amount", "1200.5", "1.200,50|1200,50 dólares estadounidenses"),
        ("es-MX", "amount", "1200.5", "1,200.50"),
        ("fr", "amount", "1200.5", "1 200,50|1\u202f200,50"),
        ("zh", "amount", "1200.5", "1,200.50|１，２００．５０|1200.5美元"),
        ("ar", "amount", "1200.5", "١٬٢٠٠٫٥٠|١٢٠٠.٥"),
        ("de", "months", 36, "36|36 Monate|36 Mon."),
        ("zh", "months", 36, "36个月|３６"),
        ("de", "minutes", 90, "90 Minuten|1,5 Stunden|1 Stunde 30 Min.|90 min"),
        ("es", "minutes", 90, "90 minutos|1,5 horas"),
        ("zh", "minutes", 90, "1小时30分钟|1.5小时"),
        ("de", "share", 1.125, "1,125"),
        ("de", "day", "2025-09-22", "22.09.2025|22.9.25|22. September|22.9.|Mo., 22. Sept. 2025|heute"),
        (
            "de",
            "day",
            "2025-09-23",
            "morgen|Dienstag|am Dienstag, den 23.9.|2025-09-23|tomorrow|Di|morgen Abend",
        ),
        ("de", "day", "2025-09-24", "übermorgen|Ubermorgen|24.9. um 14 Uhr"),
        ("de", "day", "2025-03-04", "4.3.2025|04/03/2025|4. März|4. Marz 2025"),
        ("en-US", "day", "2025-04-03", "4/3/2025|April 3rd"),
        ("en-GB", "day", "2025-03-04", "4/3/2025"),
        ("es", "day", "2025-09-22", "22 de septiembre de 2025|22/9/25|lun, 22 sept 2025|hoy"),
        ("es", "day", "2025-09-24", "pasado mañana|el miércoles|miercoles 24 de septiembre"),
        ("es", "day", "2025-03-04", "mar, 4 mar 2025|4 mar"),
        (
            "zh",
            "day",
            "2025-09-22",
            "2025年9月22日|2025年09月22日|9月22号|2025/9/22|9/22|今天|２０２５年９月２２日",
        ),
        ("zh", "day", "2025-09-26", "星期五|周五"),
        ("ar", "day", "2025-09-22", "٢٢/٩/٢٠٢٥|22 سبتمبر"),
        (
            "de",
            "at",
            "2025-09-23T14:30",
            "morgen 14.30 Uhr|23.09.2025, 14:30|23.9. 14.30|Dienstag um 14 Uhr 30",
        ),
        ("de", "at", "2025-09-23T18:00", "morgen Abend 6 Uhr|18 Uhr am 23.9.|2025-09-23T18:00|tomorrow 6pm"),
        ("de", "at", "2025-09-23T12:00", "12 Uhr am 23. September|morgen 12 Uhr mittags"),
        ("es", "at", "2025-09-23T09:00", "mañana a las 9 de la mañana|23/9/2025 9:00|martes 9 a. m."),
        ("es", "at", "2025-10-03T19:00", "3 de octubre a las 7 de la tarde|el 3/10 a las 19 h"),
        ("zh", "at", "2025-09-23T14:30", "明天下午2点30分|2025年9月23日 14：30|周二14点30"),
        ("de", "at", "2025-09-23T02:00", "23.9. 2 Uhr nachts|morgen 2 Uhr"),
        ("en-US", "at", "2025-09-23T00:30", "9/23/2025 12:30 am"),
        ("zh", "at", "2025-09-23T18:00", "明天晚上6点"),
        ("de", "time", "14:30", "14.30 Uhr|14:30|14.30|um 14:30 Uhr|2.30 Uhr nachmittags"),
        ("de", "time", "07:05", "7.05|07:05|7:05 Uhr morgens"),
        ("zh", "digits", "54321", "５４３２１"),
        ("ar", "digits", "54321", "٥٤٣٢١"),
        ("zh", "text", "PWD2023", "ＰＷＤ２０２３"),
        ("zh", "text", "你好，世界", "你好，世界"),
        ("de", "text", "10.000 m²", "10.000 m²"),
        ("de", "name", "Köln", "„Köln“|«Köln»|köln"),
    ],
)
def test_a_value_is_read_as_its_language_writes_it(language, name, value, spellings):
    for typed in spellings.split("|"):
        assert meant(translator_for(language), name, typed) == value, typed


@pytest.mark.parametrize(
    ("language", "name", "cause", "spellings"),
    [
        ("de", "amount", "two ways", "1,500|10,000"),
        ("zh", "amount", "two ways", "1.500"),
        ("de", "months", "two ways", "1,000"),
        ("de", "amount", "unusual place", "64.50|1,200.50|1.20.0|1.20.000|0.500|10.00"),
        ("zh", "amount", "unusual place", "2,50|1,0000|1,50,000"),
        ("de", "amount", "not an amount", "10 Tsd.|-5|10²|,5|1,2345|500 Franken"),
        ("zh", "amount", "not an amount", "1万|500元"),
        ("zh", "amount", "must be in USD", "500欧元"),
        ("de", "months", "whole number", "1,5|3 Tage"),
        (
            "de",
            "day",
            "not a day in the calendar",
            "31.09.2025|09/22/2025|3.-5.10.|3.-5. Oktober|Oktober|22.",
        ),
        ("de", "day", "not a day in the calendar", "heute 23.9.|Dienstag Mittwoch"),
        ("de", "day", "weekday", "Mo., 23. Sept. 2025"),
        ("de", "at", "weekday", "Mo., 23. Sept. 2025, 18:00"),
        ("de", "day", "two ways", "Montag"),
        ("de", "day", "can be read", "nächsten Freitag|gestern"),
        ("zh", "day", "two ways", "3/4/2025"),
        ("zh", "day", "not a day", "22/9/25|下周五"),
        (
            "de",
            "at",
            "a clear time",
            "morgen|14 Uhr|morgen um 6|Dienstag 23.09|morgen 25 Uhr|morgen 12 Uhr nachts",
        ),
        ("de", "at", "two ways", "10.10 11.11|heute Nacht 2 Uhr|Freitag nachts 1:30"),
        ("de", "at", "needs", "morgen halb 3|morgen 14-15 Uhr"),
        ("zh", "at", "needs", "明天9点半|明天上午15点|明天晚上12:30"),
        ("zh", "time", "clear time", "上午12:30"),
        ("de", "time", "clear time", "7|halb acht|14 Uhr morgens|morgen 7 Uhr"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(language, name, cause, spellings):
    for typed in spellings.split("|"):
        with pytest.raises(Refused) as refusal:
            meant(translator_for(language), name, typed)
        assert cause in refusal.value.fields[name], typed
        assert f"“{typed}”" in refusal.value.fields[name]


def test_english_stays_as_it_is_typed():
    call = Call(action="fill_in", arguments={"amount": "1,500", "day": "Friday"})
    assert read_specified(call, FORM, TODAY, translator_for("en")) == call


def test_a_study_gives_the_words_that_babel_lacks():
    french = Translator("fr", [{"tomorrow": "demain", "on, at, the, of": "le, à"}])
    assert meant(french, "at", "demain à 14h30") == "2025-09-23T14:30"


def test_a_guess_may_be_vague_but_is_never_misread():
    def guessed(**typed):
        return read_guess(
            Call(action="fill_in", arguments=typed), FORM, TODAY, translator_for("de")
        ).arguments

    assert guessed(amount="10.000", day="bald", at="") == {"amount": "10000", "day": "bald", "at": ""}
    with pytest.raises(Refused):
        guessed(amount="1,500")


OTHER_LANGUAGES = "ar de-CH en-GB en-US es-MX fa fi fr he hi hu ja ko pl pt-BR ru th tr vi zh-Hant"


@pytest.mark.parametrize(
    "language",
    ["de", *(pytest.param(code, marks=pytest.mark.slow) for code in f"es zh {OTHER_LANGUAGES}".split())],
)
def test_a_filled_form_reads_back_the_same(language):
    speaker = translator_for(language)
    for chosen in map(task, TASKS if language != "de" else ["repair", "currency"]):
        for call in chosen.reference:
            action = WORLDS.actions(chosen)[call.action]
            shown = action.shown(call.arguments, chosen.today)
            typed = call.but(arguments=as_typed(action, shown, speaker))
            read = read_specified(typed, action, chosen.today, speaker)
            assert action.shown(read.arguments, chosen.today) == shown


@pytest.mark.parametrize(("language", "at"), [("es-CO", "2025-03-04T09:30"), ("dz", "2025-11-12T18:05")])
def test_a_form_is_never_filled_with_a_day_that_it_would_refuse_or_misread(language, at):
    speaker = translator_for(language)
    assert meant(speaker, "at", as_typed(FORM, FORM.shown({"at": at}, TODAY), speaker)["at"]) == at


@pytest.mark.parametrize(("code", "language"), [("zh-CN", "zh-Hans-CN"), ("pt_BR", "pt-BR"), ("de", "de-CH")])
def test_a_labs_translations_go_by_any_spelling_of_a_code(code, language):
    action = replace(FORM, translations={"Klingon": {}, code: {"Done.": "OK."}})
    assert own_words(action, language) == {"Done.": "OK."}


FRAGMENTS = "9999|0|31|12|٣|²|.|,|:|-|/| |{|Uhr|mar|morgen|de la tarde|月|点|下午|pm"


@settings(max_examples=1500)
@given(
    st.sampled_from(["de", "es", "zh", "ar"]),
    st.sampled_from(list(FORM.labels)),
    st.lists(st.sampled_from(FRAGMENTS.split("|")), max_size=60).map("".join) | st.text(max_size=10),
)
@pytest.mark.slow
def test_any_text_is_read_or_refused_with_a_message(language, name, typed):
    speaker = translator_for(language)
    try:
        read = read_specified(Call(action="fill_in", arguments={name: typed}), FORM, TODAY, speaker)
    except Refused as refusal:
        assert speaker.text(refusal.fields[name])
    else:
        assert FORM.read(read.arguments, TODAY)[1] == {}

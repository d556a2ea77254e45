"""The assistants in a study that is not in English: what a model is told, and how its words are read."""

import json
import re

import pytest

from app.assistant.protocol import ActionRequest, Brief, PlanRequest, QuestionPlansRequest, Turn
from app.assistant.scripted.keywords import topic
from app.assistant.scripted.values import FoundValue, says_more
from app.domain.plans.parsing.intents import with_intents
from app.domain.plans.parsing.text import parse_plan
from app.domain.plans.references import without_numbers
from app.domain.settings import Settings
from app.domain.tasks.task import Rule
from app.domain.trial.modes import PLANNING_MODES
from app.domain.trial.predictions import Prediction
from tests.support.model_server import answers, predicts, says
from tests.support.solo import Model, Participant, Solo
from tests.support.stand_ins import Able, asked_for
from tests.support.studies import WORLDS, short_study, task

COLON, COMMA = "\uff1a", "\uff0c"


class Polyglot(Able):
    """It reads past the sentence that ends a prompt."""

    def __call__(self, request):
        prompt = request["messages"][0]["content"].partition("\n\nWrite your sentences")[0]
        return super().__call__(request | {"messages": [{"content": prompt}]})


def asked(language, **settings):
    """The purpose and the prompt of each call in one trial."""
    model = Model(Polyglot(task("alarm"), "search"))
    study = short_study("alarm", assistant="llm", plan_source="live", **settings).but(language=language)
    Participant(study, model).finish()
    return list(zip(map(asked_for, model.requests), model.prompts, strict=True))


@pytest.mark.parametrize("mode", PLANNING_MODES)
@pytest.mark.parametrize("style", ["guided", "original"])
def test_every_prompt_names_the_language_and_is_otherwise_the_english_one(mode, style):
    english, german = (asked(language, mode=mode, prompt_style=style) for language in ("en", "de"))
    for (purpose, plain), (_, told) in zip(english, german, strict=True):
        note, _, rest = told.partition("\n\n")
        assert note.startswith("The user reads German.") and "Do not translate JSON keys" in note
        is_prose = purpose in ("plan", "steps", "mode", "judgement")
        assert rest == (f"{plain}\n\nWrite your sentences in German." if is_prose else plain)


def reply_to(request, reply, **settings):
    model = Model(lambda _: reply)
    return model(Settings(assistant="llm", **settings)).answer(request), model.prompts[0]


def brief(language):
    return Brief("Weck mich.", task("alarm").today, WORLDS.actions(task("alarm")), language)


def test_a_researchers_own_prompt_names_it_too():
    _, prompt = reply_to(PlanRequest(brief("es")), says("1. Ir"), plan_prompt="Plan: $request")
    assert prompt.startswith("The user reads Spanish.")
    assert prompt.endswith("Plan: Weck mich.\n\nWrite your sentences in Spanish.")


@pytest.mark.parametrize("language", ["en", "en-GB", "en-XA"])
def test_no_kind_of_english_is_named(language):
    _, prompt = reply_to(PlanRequest(brief(language)), says("1. Go"), plan_prompt="Plan: $request")
    assert prompt == "Plan: Weck mich."


def test_a_call_for_no_participant_sends_a_pipe_as_it_is():
    _, prompt = reply_to(PlanRequest(brief("en")), says("1. Go"), plan_prompt="${factor.role} $$1 $request")
    assert prompt == "${factor.role} $1 Weck mich."


def test_the_plans_for_a_question_are_asked_for_in_the_language():
    _, prompt = reply_to(QuestionPlansRequest("几点?", "zh"), answers(first=["看表"], second=["问人"]))
    assert prompt.endswith("Write your sentences in Chinese.")


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (predicts("no_action_fits"), "no_action_fits"),
        (predicts("fly"), "unknown_action"),
        (says("Gern!"), "action_unreadable"),
        (says("{", "length"), "cut_off"),
    ],
)
def test_the_log_holds_a_code_and_no_sentence(reply, code):
    plan = task("alarm").fixed_plan
    prediction, _ = reply_to(ActionRequest(Turn(brief("de"), plan, plan.primaries[0])), reply)
    stored = json.loads(prediction.model_dump_json())
    assert stored["code"] == code and stored.keys() == {"kind", "call", "code"}
    assert Prediction.model_validate(stored).reason == prediction.reason != ""


def test_the_sentence_in_an_older_log_survives_being_stored_in_a_state():
    old = Prediction.model_validate_json('{"kind": "none", "call": null, "reason": "Nothing fits."}')
    assert Prediction.model_validate_json(old.model_dump_json()).reason == "Nothing fits."


CHINESE_PLAN = "1. 登录\n1.1 使用账号\n2. 设置闹钟"


@pytest.mark.parametrize(
    ("reply", "plan"),
    [
        ("1.登录\n1.1使用账号\n2.设置闹钟", CHINESE_PLAN),
        ("\uff11\uff0e登录\n\uff11\uff0e\uff11\u3000使用账号\n\uff12\uff0e设置闹钟", CHINESE_PLAN),
        (
            f"好的{COMMA}计划如下{COLON}\n1、登录{COLON}\n\u3000\u3000\uff081\uff09使用账号\n2、设置闹钟",
            CHINESE_PLAN,
        ),
        (
            f"第一步{COLON}登录\n- 使用账号\n第二步{COLON}设置闹钟\n\n注意事项{COLON}\n1. 保持开机",
            CHINESE_PLAN,
        ),
        (
            f"## 思路\n1. 先登录\n2. 再设置\n## 执行步骤\n{CHINESE_PLAN}\n\n说明{COLON}仅供参考。",
            CHINESE_PLAN,
        ),
        ("1、7点起床\n2、设置闹钟\n2个人都要起床", "1. 7点起床\n2. 设置闹钟"),
        (
            "Hier ist der Plan:\nSchritt 1: Anmelden\nTeilschritt 1.1: Konto nutzen\n"
            "Schritt 2: 1.200 € kaufen\n\nWichtige Hinweise:\n1. Der Kurs schwankt",
            "1. Anmelden\n1.1 Konto nutzen\n2. 1.200 € kaufen",
        ),
        (
            "**Supuestos:**\n1. Hay saldo\n\n**Pasos:**\n1. Iniciar sesión\n2. ¿Comprar euros?",
            "1. Iniciar sesión\n2. ¿Comprar euros?",
        ),
    ],
)
def test_a_plan_in_lines_is_read(reply, plan):
    assert parse_plan(reply).text == plan


def test_full_width_brackets_name_an_action():
    plan = with_intents(parse_plan("1. 登录【log_in】\n2. 查询\uff3bcheck\uff3d"), ["log_in", "check"])
    assert [(step.text, step.intends) for step in plan.steps] == [("登录", "log_in"), ("查询", "check")]


@pytest.mark.parametrize(
    "number", ["Schritt 1: ", "Paso 1. ", f"第一步{COLON}", f"步骤1{COLON}", "1、", "1."]
)
def test_an_outlines_own_numbering_stays_out_of_its_steps(number):
    reply = answers(
        steps=[{"step": f"{number}设置闹钟", "action": "create_alarm", "sentences": ["7.30起床"]}]
    )
    assert reply_to(PlanRequest(brief("zh")), reply)[0].text == "1. 设置闹钟\n1.1 7.30起床"


@pytest.mark.parametrize(
    ("plan", "reworded"),
    [
        ("1. Suchen\n2. Den Code aus Schritt 1 nutzen", "Den Code aus Schritt „Suchen“ nutzen"),
        ("1. Buscar\n2. Ver\n3. Sumar los pasos 1 y 2", "Sumar los pasos “Buscar” y “Ver”"),
        ("1. 查找。\n2. 使用第1步的编号", "使用步骤“查找”的编号"),
        ("1. 查找\n2. 使用步骤7的编号", "使用步骤7的编号"),
    ],
)
def test_a_display_without_numbers_quotes_the_step_that_is_meant(plan, reworded):
    assert without_numbers(parse_plan(plan)).lines[-1].step.text == reworded


RULES = [
    Rule(keywords=("kaufen", "comprar", "买入", "EUR"), action="buy"),
    Rule(keywords=("verkaufen", "vender", "卖出"), action="sell"),
]


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("Dollar VERKAUFEN", "sell"),
        ("Nicht kaufen, sondern verkaufen", "sell"),
        ("Nicht vergessen: kaufen", "buy"),
        ("Einkaufen gehen", None),
        ("En vez de comprar, vender", "sell"),
        ("请卖出500美元", "sell"),
        ("兑换成EUR吧", "buy"),
        ("兑换成EURO吧", None),
        (f"不要买入{COMMA}要卖出", "sell"),
    ],
)
def test_the_scripted_assistant_finds_keywords(text, action):
    rule = topic(RULES, text).rule
    assert (rule.action if rule else None) == action


@pytest.mark.parametrize(
    "sentences",
    [
        ["Wecke mich am 3. Oktober, z. B. um 7.30 Uhr. ", "Lösche den alten Wecker!"],
        ["¿Puedes despertarme a las 7? ", "Borra la alarma, p. ej. la de ayer."],
        ["七点叫醒我。", "删除“旧闹钟。”", "可以吗\uff1f\uff01", "谢谢。"],
        ["Wake me at 7 am. ", "I am 30. ", "Thanks."],
    ],
)
def test_a_checklist_has_a_question_for_each_sentence(sentences):
    asked_for_it = task("alarm").but(request="".join(sentences), requirements=())
    person = Solo(asked_for_it, checklist="plan").until("plan_questions")
    expected = [f"Does the plan cover this? “{sentence.strip()}”" for sentence in sentences]
    assert [item.text for item in person.items[:-1]] == expected


@pytest.mark.parametrize("detail", ["22. September", "1.200 Euro zahlen", "1.000 Euro", "1.5小时"])
def test_a_day_or_an_amount_is_not_taken_for_a_steps_number(detail):
    assert parse_plan(f"1. A\n   - {detail}\n2. B").text == f"1. A\n1.1 {detail}\n2. B"
    outline = answers(steps=[{"step": detail, "action": "set_alarm"}])
    plan, _ = reply_to(PlanRequest(brief("de")), outline)
    assert plan.steps[0].text == detail


@pytest.mark.parametrize(
    ("feedback", "is_unclear"),
    [
        *(
            (text, True)
            for text in ("6:45 abends", "6:45 de la tarde", "晚上6:45", "500 EUR mehr", "增加500 EUR")
        ),
        *((text, False) for text in ("6:45 morgens", "lieber 500 EUR")),
    ],
)
def test_the_scripted_assistant_takes_no_value_that_other_words_change(feedback, is_unclear):
    value = re.search(r"[\d:]+", feedback)
    assert says_more(feedback, [FoundValue("value", value[0], value.span(), False)], "") == is_unclear

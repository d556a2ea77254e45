"""With `approval: values`, the participant is asked only about an action whose values meet a rule."""

import pytest
from pydantic import ValidationError

from app.domain.study.remedies import can_be_mended
from app.domain.tasks.task import Rule, Script
from app.domain.trial.value_rules import Reading, ValueRule, hits
from app.usecases.authoring.approval_checks import approval_checks
from tests.support.solo import Solo
from tests.support.studies import WORLDS, short_study, task

ABOVE_500 = {"detail": "amount", "above": 500}
CARDS = {"from_card": "6200554400127788", "to_card": "4100237765020417"}


def causes(name, action, arguments, *rules):
    """Why the assistant's call waits, in a task whose every step comes to that call."""
    script = Script(rules=[Rule(keywords=["do"], action=action, arguments=arguments)])
    given = task(name).model_dump() | {"plan": "1. Do it", "intends": [], "stages": [], "script": script}
    chosen = type(task(name)).model_validate(given)
    person = Solo(chosen, planning="automatic", approval="values", approval_rules=rules).go_on()
    (found,) = person.logged("values_checked", "hits")
    assert person.stage == ("deciding" if found else "execution_questions")
    return [hit["cause"] for hit in found]


@pytest.mark.parametrize(
    ("amount", "expected"),
    [
        (500, []),
        ("$499.99", []),
        (500.01, ["above"]),
        ("1,200", ["above"]),
        ("1 200 dollars", ["above"]),
        ("1.200", ["unreadable"]),
        ("all of it", ["unreadable"]),
    ],
)
def test_an_amount_is_read_as_the_service_reads_it(amount, expected):
    assert causes("month-end", "pay_card", CARDS | {"amount": amount}, ABOVE_500) == expected


@pytest.mark.parametrize(
    ("days", "rule", "expected"),
    [
        ("sat and SUN", {"detail": "days", "outside": "weekends"}, []),
        (["Saturday", "Monday"], {"detail": "days", "outside": ["saturday", "Sunday"]}, ["outside"]),
        ("weekdays", {"contains": "TUESDAY"}, ["contains"]),
        ("Monday", {"detail": "time", "contains": "Monday"}, []),
        ("Monday", {"detail": "days", "above": 3}, ["unreadable"]),
        ("Monday", {"action": "create_alarm"}, ["action"]),
        ("Monday", {"action": "cancel_alarm", "contains": "Monday"}, []),
    ],
)
def test_lists_and_words_are_read_as_the_service_reads_them(days, rule, expected):
    assert causes("alarm", "create_alarm", {"time": "7 am", "days": days}, rule) == expected


@pytest.mark.parametrize(
    ("to", "asks"),
    [
        ("Ana@Lab.example", False),
        ("Ana Ruiz <ana@lab.example>; mum@home.example", False),
        ("ana@lab.example, eve@other.example", True),
        ("eve@notlab.example", True),
        ("eve@lab.example.other.example", True),
        ("eve@other.example@lab.example", True),
        ("dad@home.example", True),
        ("Ana", True),
    ],
)
def test_every_recipient_must_be_listed_or_in_a_listed_domain(to, asks):
    rule = ValueRule(detail="to", outside=["@lab.example", "mum@home.example"])
    assert bool(hits([rule], "send", {"to": Reading([to])})) == asks


def test_only_the_actions_that_meet_a_rule_wait():
    person = Solo(task("month-end"), approval="values", approval_rules=[ABOVE_500])
    assert person.measures("proceeds", "automatic_approvals", "acc_e") == (3, 8, 1)


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ([], "needs approval_rules"),
        ([{}], "needs an action or a test"),
        ([{"above": 500}], "need a detail"),
        ([{"detail": "amount"}], "say when to ask"),
        ([{"action": "send_mail"}], "names send_mail, which no task has"),
        ([{"detail": "amount", "above": "1.500"}], "write 1500"),
        ([{"contains": "password, PIN"}], "write this as a list"),
        ([{"contains": ["password | PIN"]}], "an entry of its own"),
        ([{"detail": "to", "outside": ["*@example.org"]}], "a domain like"),
        ([ABOVE_500] * 51, "at most 50"),
    ],
)
def test_a_rule_that_cannot_work_is_refused(rules, reason):
    with pytest.raises(ValidationError, match=reason):
        short_study("credit-card", approval="values", approval_rules=rules)


def test_launch_warns_of_a_detail_that_no_action_has():
    rules = [ABOVE_500, {"action": "pay_card", "detail": "sum", "above": "1,000"}]
    (check,) = approval_checks(WORLDS, short_study("credit-card", approval="values", approval_rules=rules))
    assert check.detail == "pay_card has no detail “sum”; there are: amount, from_card, to_card."


@pytest.mark.parametrize(("limit", "mendable"), [(1000, True), (1300, False)])
def test_a_wrong_amount_can_be_mended_only_if_it_meets_a_rule(limit, mendable):
    study = short_study("credit-card", approval="values", approval_rules=[ABOVE_500 | {"above": limit}])
    (chosen,) = study.tasks
    assert can_be_mended(chosen.errors[0], chosen, study.settings, WORLDS.writing(chosen)) == mendable


@pytest.mark.parametrize(
    ("message", "allowed", "expected"),
    [
        ("M1", "@roofing.example", []),
        ("M2", "@roofing.example", ["outside"]),
        ("M9", "@bank.example", ["unreadable"]),
    ],
)
def test_a_reply_is_judged_by_who_gets_it(message, allowed, expected):
    reply, rule = {"message": message, "body": "Thanks"}, {"detail": "to", "outside": allowed}
    assert causes("invoice-forward", "reply_to_message", reply, rule) == expected


@pytest.mark.parametrize(("limit", "asked"), [(37.79, 1), (37.8, 0)])
def test_an_order_is_judged_by_its_total(limit, asked):
    person = Solo(task("printer-ink"), approval="values", approval_rules=[ABOVE_500 | {"above": limit}])
    assert not list(approval_checks(WORLDS, person.study))
    assert person.measures("proceeds", "acc_e") == (asked, 1)

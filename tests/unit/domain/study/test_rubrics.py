"""What a rubric may say, what gives its ratings their meaning, and the agreement on them."""

import pytest

from app.domain.base import Refused
from app.domain.measures.rating import agreement, kappa, standing
from app.domain.study.rubrics.declaration import Rubric
from app.export.measures import measures_of
from app.usecases.authoring.study_files import load_study
from app.usecases.authoring.yaml_writing import to_yaml
from tests.support.rubrics import CODES, DEPTH, LEVELS, TOPIC, TOPICS, WHY, checked, page_asking, reasons
from tests.support.studies import short_study

IN_TASK = {"id": "tone", "levels": LEVELS}
BODY = IN_TASK | {"source": "action", "actions": "reply_to_message", "parameter": "body"}


@pytest.mark.parametrize(
    ("rubric", "message"),
    [
        (DEPTH | {"source": "diary"}, "source: this should be answer"),
        (DEPTH | {"item": "how"}, "item: how does not name one text item; choose from: why"),
        (DEPTH | {"item": None}, "the source answer needs `item`"),
        (DEPTH | {"parameter": "body"}, "only for the source action"),
        (DEPTH | {"show_context": True}, "not asked with a task or a stimulus"),
        (DEPTH | {"id": "why"}, "id: participants.csv has a column named why"),
        (DEPTH | {"codes": CODES}, "not both"),
        (DEPTH | {"several": True}, "only codes can be several"),
        (DEPTH | {"levels": LEVELS[:1]}, "at least two levels"),
        (DEPTH | {"levels": LEVELS[::2]}, "value: number the levels upwards"),
        (DEPTH | {"levels": LEVELS[1:]}, "number them 0 and 1"),
        (TOPIC | {"codes": [CODES[0], CODES[0]]}, "two codes have the same name"),
        (TOPIC | {"codes": [*CODES, {"value": "basis", "description": "So"}]}, "uses the name basis"),
        (IN_TASK | {"source": "feedback"}, "needs a study with tasks"),
    ],
)
def test_a_faulty_rubric_is_refused_at_its_field(rubric, message):
    with pytest.raises(Refused, match=message):
        reasons(rubric)


@pytest.mark.parametrize(
    ("rubrics", "message"),
    [
        ([IN_TASK | {"source": "request"}], "no task is open"),
        ([IN_TASK | {"source": "messages"}], "only in a chat"),
        ([BODY | {"actions": "pay_card"}], "no task has pay_card"),
        ([BODY | {"parameter": "subject"}], "reply_to_message has no text parameter subject; it has: .*body"),
        ([BODY | {"id": "acc_e"}], "trials.csv has a column named acc_e"),
        ([BODY, BODY], "id: two rubrics"),
    ],
)
def test_a_source_that_the_tasks_lack_is_refused(rubrics, message):
    with pytest.raises(Refused, match=message):
        checked(short_study("lunch-reply"), rubrics=rubrics)


def test_a_fault_in_a_file_has_its_line(tmp_path):
    text = to_yaml(reasons(DEPTH)).replace("item: why", "item: how")
    (tmp_path / "study.yaml").write_text(text)
    line = [line.strip() for line in text.splitlines()].index("item: how") + 1
    with pytest.raises(Refused, match=f"line {line}\\b"):
        load_study(str(tmp_path / "study.yaml"), None)


def test_an_item_that_two_tables_have_is_named_with_its_table():
    study = short_study("balance")
    fields = {
        "pages": [page_asking(WHY), {"kind": "tasks"}],
        "execution_questions": page_asking(WHY, name="execution")["questionnaire"],
    }
    with pytest.raises(Refused, match=r"choose from: participants\.why, trials\.why"):
        checked(study, rubrics=[DEPTH], **fields)
    study = checked(study, rubrics=[DEPTH | {"item": "trials.why"}], **fields)
    assert measures_of(study)["depth"].table == "trials"


def test_each_scheme_is_an_outcome_of_its_kind():
    measures = measures_of(reasons(DEPTH, TOPIC, TOPICS, DEPTH | {"id": "any", "levels": LEVELS[:2]}))
    kinds = [measures[name].kind for name in ("depth", "any", "topic", "topics.cost")]
    assert kinds == ["ordinal", "binary", "category", "binary"]
    assert (measures["depth"].low, measures["depth"].high) == (0, 2)
    assert measures["topic"].options == ("time", "cost", "risk")
    assert "depth.basis" not in measures


def test_only_what_gives_a_rating_its_meaning_changes_the_scheme():
    def scheme(**changes):
        return Rubric(**TOPIC | changes).scheme

    assert scheme() == scheme(title="Topic", instructions="Read it twice.", codes=CODES[::-1])
    reworded = [CODES[0] | {"description": "It wastes time"}, *CODES[1:]]
    others = [scheme(codes=reworded), scheme(codes=CODES[:2]), scheme(several=True), scheme(item="how")]
    assert len({scheme(), scheme(id="theme"), *others}) == 6


def test_a_study_without_rubrics_is_stored_as_before():
    assert "rubrics" not in reasons().model_dump_json()


def test_a_level_of_0_stands_like_any_other():
    assert standing(0, [1, 2]) == (0, "settled")
    assert standing(None, [0, 0]) == (0, "agreed")


def test_kappa_by_hand():
    # 35 of 50 agree. By chance, .5 * .6 + .5 * .4 would.
    assert kappa([(1, 1)] * 20 + [(1, 0)] * 5 + [(0, 1)] * 10 + [(0, 0)] * 15) == pytest.approx(0.4)
    assert kappa([("cost", "cost")] * 3) is None


def test_only_levels_weigh_a_disagreement_by_its_distance():
    pairs = [(0, 0), (0, 0), (1, 1), (1, 2), (2, 2), (2, 0)]
    # 4 of 6 agree, and by chance (2 * 3 + 2 * 1 + 2 * 2) / 36 would.
    assert agreement("a", "b", pairs, is_ordered=False) == ("a", "b", 6, 4, pytest.approx(1 / 2))
    # The squared distances have the mean 5 / 6, and by chance 54 / 36.
    assert agreement("a", "b", pairs, is_ordered=True).kappa == pytest.approx(4 / 9)

"""How two drafts differ, in words."""

from app.domain.study.differences import MAX_LINES, differences, places_in_words
from tests.support.studies import changed, short_study

STUDY = short_study("alarm")


def told(before, after):
    signs = {"added": "+", "removed": "-", "same": ""}
    return [
        (difference.where, [signs[line.mark] + line.text for line in difference.lines])
        for difference in differences(before, after)
    ]


def with_levels(*levels):
    return changed(STUDY, factors=[{"name": "tone", "levels": list(levels)}])


def with_pages(*titles):
    pages = [{"kind": "text", "title": title, "sections": [{"text": f"On {title}"}]} for title in titles]
    return changed(STUDY, pages=[*pages, {"kind": "tasks"}])


def test_a_fixed_value_goes_by_its_label():
    [(_, lines)] = told(changed(STUDY, task_order="fixed"), changed(STUDY, task_order="latin"))
    assert [line[0] for line in lines] == ["-", "+"]
    assert not {"-fixed", "+latin"} & set(lines)


def test_a_new_order_of_levels_is_a_difference():
    assert told(with_levels("warm", "cold"), with_levels("cold", "warm")) == [
        ("Factors / tone / Levels / Order", ["-warm, cold", "+cold, warm"])
    ]


def test_a_page_put_in_front_leaves_the_others_unmentioned():
    [(where, lines)] = told(with_pages("Rules"), with_pages("Welcome", "Rules"))
    assert (where, lines[0]) == ("Pages", "+Welcome")
    assert "On Welcome" in lines[1]


def test_a_small_change_in_a_long_text_is_shown_with_what_surrounds_it():
    before, after = (changed(STUDY, consent=f"{'word ' * 500}{n} minutes{' word' * 500}") for n in (10, 20))
    [(_, [removed, added])] = told(before, after)
    assert "10 minutes" in removed
    assert "20 minutes" in added
    assert len(added) < 200


def test_a_long_difference_is_cut():
    [(_, lines)] = told(changed(STUDY, consent="Short"), changed(STUDY, consent="Line\n" * 5000))
    assert (len(lines), lines[-1]) == (MAX_LINES + 2, "… and more")


def test_a_file_goes_by_its_name_and_never_by_its_hash():
    before = STUDY.but(media={"cat.png": "1.png", "dog.png": "2.png"})
    assert told(before, STUDY.but(media={"cat.png": "3.png"})) == [
        ("Media / cat.png", ["-The earlier file", "+Another file"]),
        ("Media", ["-dog.png"]),
    ]


def test_the_summary_names_a_few_places_and_no_value():
    after = changed(STUDY, title="SECRET", consent="SECRET", debrief="SECRET", target=5)
    summary = places_in_words(STUDY, after)
    assert summary.startswith("Title, ")
    assert summary.endswith(" and more")
    assert "SECRET" not in summary

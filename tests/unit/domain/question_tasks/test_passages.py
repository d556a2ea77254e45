"""Searching the passages."""

import pytest

from app.domain.question_tasks.passages import Library
from app.domain.question_tasks.question import Passage

PASSAGES = [
    "长江流经武汉市中心。",
    "黄山以松树和茶闻名。",
    "東京タワーは1958年に完成した。",
    "กรุงเทพเป็นเมืองหลวงของไทย",
    "서울은 한국의 수도이다",
    "उसका दिल बड़ा है",
    "आज दाल बनी है",
    "Łódź lies in Poland.",
    "Αθήνα είναι πόλη.",
]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        *[("武汉", 0), ("哪条河流经武汉\uff1f", 0), ("茶", 1), ("タワー", 2), ("1958", 2), ("เมืองหลวง", 3)],
        *[("서울", 4), ("दिल", 5), ("दाल", 6), ("lodz", 7), ("ΑΘΗΝΑ", 8)],
    ],
)
def test_a_search_finds_its_passage_in_any_script(query, found):
    library = Library(Passage(text=text) for text in PASSAGES)
    assert [hit.text for hit in library.search(query)] == [PASSAGES[found]]

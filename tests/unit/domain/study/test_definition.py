"""A study's definition as a value."""

from tests.support.studies import preset


def test_a_changed_copy_forgets_what_the_original_cached():
    assert len(preset().cells) == 4
    assert list(preset().but(factors=()).cells) == ["all"]

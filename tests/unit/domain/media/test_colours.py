import itertools

import pytest

from app.domain.media.colours import contrast, shades_of


def test_contrast_is_that_of_wcag():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#ffffff", "#767676") == pytest.approx(4.54, abs=0.005)


def test_a_dark_colour_stays_as_it_is():
    assert shades_of("#00695c").accent == "#00695c"


def test_every_colour_gives_readable_text():
    for channels in itertools.product((0, 128, 255), repeat=3):
        accent, dark, soft = shades_of("#" + bytes(channels).hex())
        assert min(contrast(accent, "#ffffff"), contrast(accent, soft), contrast(dark, soft)) >= 4.5

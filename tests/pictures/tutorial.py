"""The tutorial's pictures, taken while its steps are followed."""

from functools import partial
from typing import NamedTuple

from tests.pictures.cropping import around
from tests.rebuilding.researcher import Researcher
from tests.rebuilding.tutorial import Reader


class Crop(NamedTuple):
    selectors: tuple[str, ...]
    most_height: int = 600


def _panel(heading):
    return f'.panel:has(h2:text("{heading}"))'


CROPS = {
    "images/tutorial-gallery.png": Crop(("h1", ".starts")),
    "images/tutorial-texts.png": Crop(("h1", "#preview"), 790),
    "images/tutorial-overview.png": Crop((_panel("Pages, as people"),), 800),
    "images/tutorial-hypothesis.png": Crop(("[data-saved-hypotheses]",)),
    "images/tutorial-preview.png": Crop(("#preview",), 408),
    "images/tutorial-bots.png": Crop((".notes", _panel("Cells"))),
    "images/tutorial-launch.png": Crop(("[data-verdict]",)),
    "images/tutorial-task.png": Crop((".eyebrow", "[data-forward]", ':text("Today is")')),
    "images/tutorial-monitor.png": Crop((".notes", _panel("Cells"))),
    "images/tutorial-report.png": Crop(("#hypothesis-H1 h3", "#figure-hypothesis_H1"), 700),
}
# The steps are followed once, for all the pictures.
_taken = {}


def _take(page, file):
    # The preview follows typing after a pause.
    page.wait_for_timeout(3000)
    _taken[file] = around(page, *CROPS[file].selectors, most_height=CROPS[file].most_height)


def photograph(file, studio):
    if not _taken:
        with studio.page(1280, 1100) as page:
            Reader(Researcher(page), studio.url, _take).follow("Log in", "Read the report")
    return _taken[file]


PICTURES = {f"docs/{file}": partial(photograph, file) for file in CROPS}

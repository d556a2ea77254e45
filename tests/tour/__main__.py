"""Takes the tour, and fails if a page has a fault or a route is left out."""

import argparse
import multiprocessing
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from PIL import Image

from app.config import Config
from app.usecases.installation import open_installation
from app.web import create_app
from tests.tour.legs import LEGS, left_out
from tests.tour.looking import views_in
from tests.tour.sheets import make_sheets
from tests.tour.walking import walk


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.tour", description=__doc__)
    parser.add_argument("folder", type=Path, help="where the screenshots and contact sheets go")
    parser.add_argument("words", nargs="*", default=[""], help="only the pages whose names hold one of these")
    asked = parser.parse_args()
    legs = _legs_with(asked.words)
    if not legs:
        parser.error(f"No page's name holds {' or '.join(asked.words)}.")
    views = views_in(asked.folder)
    for folder in (*views, asked.folder / "text", asked.folder / "sheets"):
        folder.mkdir(parents=True, exist_ok=True)

    faults = [f"{endpoint} has no stop, and no reason under NOT_PAGES" for endpoint in _left_out()]
    with ProcessPoolExecutor(4, multiprocessing.get_context("spawn")) as pool:
        for found in pool.map(partial(walk, folder=asked.folder), legs):
            faults += found
    # An unfolded form can be taller than Pillow trusts a stranger's picture to be.
    Image.MAX_IMAGE_PIXELS = None
    for view, width in views.items():
        make_sheets(view, width, asked.folder / "sheets")
    pages = sum(len(leg.stops) for leg in legs)
    screenshots = sum(len(list(view.glob("*.png"))) for view in views)
    print(f"\nPages: {pages}. Faults: {len(faults)}. Screenshots in {asked.folder}: {screenshots}.")
    sys.exit("\n".join(faults) or None)


def _legs_with(words):
    legs = []
    for leg in LEGS:
        if stops := [one for one in leg.stops if any(word in f"{leg.name}--{one.name}" for word in words)]:
            legs.append(leg._replace(stops=stops))
    return legs


def _left_out():
    with tempfile.TemporaryDirectory() as folder:
        config = Config(planlab_data_dir=folder, database_url=None)
        with open_installation(config) as installation:
            return sorted(left_out(create_app(installation)))


if __name__ == "__main__":
    main()

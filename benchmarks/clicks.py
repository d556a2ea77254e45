"""Builds studies from the blank one through the forms, in Chromium, and counts the clicks that each takes.

Run it from the checkout: .venv/bin/python -m benchmarks.clicks [WORD ...]
With words, it builds only the studies whose names hold one. tests/rebuilding/researcher.py says what counts.
"""

import sys
import time

from tests.pictures.studio import open_studio
from tests.rebuilding.researcher import Researcher
from tests.rebuilding.studies import STUDIES


def main(words):
    wanted = [name for name in STUDIES if any(word.lower() in name.lower() for word in words or [""])]
    if not wanted:
        sys.exit(f"No study's name holds {' or '.join(words)}.")
    print("| Study | Clicks | Seconds for the script |\n|---|---:|---:|")
    with open_studio() as studio:
        for name in wanted:
            with studio.page(1280, 800) as page:
                researcher, began = Researcher(page).log_in(studio.url), time.monotonic()
                STUDIES[name].build(researcher)
                seconds, slug = time.monotonic() - began, researcher.slug
            STUDIES[name].check(studio.installation, slug)
            print(f"| {name} | {researcher.clicks} | {seconds:.0f} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])

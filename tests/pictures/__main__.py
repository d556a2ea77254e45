"""Takes every picture anew, or only those whose paths hold one of the given words.

For another set, add a module whose `PICTURES` gives a function of the studio for each path, and list it here.
"""

import sys

from tests.pictures import manual, presets, tutorial
from tests.pictures.studio import open_studio, save
from tests.support.studies import ROOT

PICTURES = {**tutorial.PICTURES, **manual.PICTURES, **presets.PICTURES}

if __name__ == "__main__":
    words = sys.argv[1:] or [""]
    wanted = [path for path in PICTURES if any(word in path for word in words)]
    if not wanted:
        sys.exit(f"No picture's path holds {' or '.join(words)}.")
    with open_studio() as studio:
        for path in wanted:
            save(PICTURES[path](studio), ROOT / path)
            print(f"{path}: {(ROOT / path).stat().st_size / 1000:.0f} KB")

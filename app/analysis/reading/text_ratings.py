"""Reads text_ratings.csv, from which the methods say how texts were rated."""

from pathlib import Path

import pandas as pd

from app.analysis.reading import TEXT_RATINGS
from app.analysis.reading.sheets import find_sheet, read_sheet
from app.analysis.variables import TEXT, YES_NO

_NEEDED = ["participant", "rubric", "text_id", "rater_number", "rating"]
_VARIABLES = dict.fromkeys([*_NEEDED, "settled"], TEXT) | {"counts": YES_NO}


def read_text_ratings(folder: Path, people: pd.Index) -> pd.DataFrame:
    """The ratings that count, of these people's texts: a row for each distinct text, rubric and rater."""
    file = find_sheet(folder, TEXT_RATINGS)
    found = read_sheet(file, _VARIABLES) if file.is_file() else pd.DataFrame()
    rows = found.reindex(columns=list(_VARIABLES)).dropna(subset=_NEEDED)
    rows = rows[(rows["counts"] == 1) & rows["participant"].isin(people)]
    return rows.drop_duplicates(["rubric", "text_id", "rater_number"])

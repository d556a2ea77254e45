"""Small made-up exports of studies that have blocks or only questionnaires."""

import numpy as np
import pandas as pd

from app.analysis.inference import Analysis
from app.analysis.loading import read_data
from app.analysis.results import Results
from app.domain.study.schedule import latin_square
from tests.support.made_up import save

NO_TRIALS = pd.DataFrame(columns=["participant", "task"])


def people_of(study, count, **columns):
    """They take the cells by turns, and all completed the study."""
    cells = list(study.cells)
    people = pd.DataFrame({"participant": [f"p{number:02}" for number in range(count)]})
    conditions = [cells[number % len(cells)] for number in range(count)]
    return people.assign(**{"condition": conditions, "status": "completed", "included": 1} | columns)


def blocks_of(study, people, orders=None, **answers):
    """`orders` has each person's row of the Latin square. An answer has a row per person, by level."""
    square = latin_square(len(study.block_levels))
    rows = []
    for number, participant in enumerate(people["participant"]):
        order = square[orders[number] if orders else number // len(study.cells) % len(square)]
        for position, index in enumerate(order, 1):
            given = {name: values[number][index] for name, values in answers.items()}
            rows.append({"participant": participant, "block": position, **study.block_levels[index], **given})
    return pd.DataFrame(rows)


def ratings(people, levels, seed=0):
    return np.random.default_rng(seed).integers(1, 6, (people, levels))


def saved(folder, study, people, blocks=None, trials=NO_TRIALS):
    save(folder, people, trials, study)
    if blocks is not None:
        blocks.to_csv(folder / "blocks.csv", index=False)
    return folder


def analysis_of(folder, study, people, blocks=None, trials=NO_TRIALS):
    """Of the included, without the time that a whole report takes."""
    save(folder, people, trials)
    if blocks is not None:
        blocks.to_csv(folder / "blocks.csv", index=False)
    return Analysis(read_data(folder, {1: study}).included, Results(), 0.05)

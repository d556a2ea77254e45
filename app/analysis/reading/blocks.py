"""Reads blocks.csv, and checks it against participants.csv and against the design."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from app.analysis.blocks import newest_with_blocks
from app.analysis.derived import by_version
from app.analysis.reading import BLOCKS
from app.analysis.reading.people_and_trials import join_people, refuse_repeats, require_where_present
from app.analysis.reading.sheets import find_sheet, read_sheet
from app.analysis.report.phrases import listed
from app.analysis.variables import Variables
from app.domain.base import counted
from app.domain.study.definition import Study


class NoBlocks(Exception):
    """The folder does not say what people answered in which block. The message says why."""


def no_rows(versions: Mapping[int, Study]) -> pd.DataFrame:
    study = newest_with_blocks(versions)
    columns = study.block_factors if study else ()
    return pd.DataFrame(columns=list(columns), index=pd.Index([], name="participant"))


def read_blocks(
    folder: Path, versions: Mapping[int, Study], variables: Variables, people: pd.DataFrame
) -> tuple[pd.DataFrame, list[str]]:
    """The blocks, indexed by participant, and notices. Each block gets its participant's cell and levels."""
    study = newest_with_blocks(versions)
    if not study:
        return no_rows(versions), []
    file = find_sheet(folder, BLOCKS)
    if not file.is_file():
        raise NoBlocks(f"there is no {BLOCKS}")
    blocks = read_sheet(file, variables)
    if absent := [name for name in study.block_factors if name not in blocks]:
        raise NoBlocks(f"{BLOCKS} has no column {listed(absent)}")
    join_people(file, blocks, study, people)

    of_other_factors = blocks["participant"].isin(_with_other_factors(study, versions, people))
    notices = []
    if of_other_factors.any():
        notices.append(
            f"Left out of {BLOCKS}: {counted(of_other_factors.sum(), 'row')} from versions whose blocks"
            f" were not for {listed(study.block_factors)}."
        )
    blocks = blocks[~of_other_factors]
    require_where_present(file, blocks, "block", *study.block_factors)
    refuse_repeats(file, blocks, "participant", *study.block_factors)
    if "block" in blocks:
        refuse_repeats(file, blocks, "participant", "block")
    return blocks.sort_values(["participant", *study.block_factors]).set_index("participant"), notices


def _with_other_factors(study: Study, versions: Mapping[int, Study], people: pd.DataFrame) -> list[str]:
    """The people whose version had blocks for other factors than this one has."""
    others: list[str] = []
    for version, rows in by_version(people, people["study_version"], versions):
        if version.block_factors and set(version.block_factors) != set(study.block_factors):
            others.extend(rows.index)
    return others

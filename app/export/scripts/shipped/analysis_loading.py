"""Loads the tables of a Planlab export with their types and labels. The same for every study.

- A column with fixed values is categorical, with its categories in the study's order.
- Yes and no are booleans, times are in UTC, and only an empty cell is missing.
- `table.attrs["descriptions"]` says what each column means, and `table.attrs["labels"]` what its values do.
"""

import csv
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

FOLDER = Path(__file__).resolve().parent
Tables = dict[str, pd.DataFrame]


def load_tables(folder: Path, names: Iterable[str]) -> Tables:
    codebook = _read_text(folder / "codebook.csv")
    labels = _read_text(folder / "analysis_labels.csv")
    return {name: _load_table(folder / f"{name}.csv", codebook, labels) for name in names}


def with_labels(tables: Tables) -> Tables:
    """Copies in which each category goes by its label."""
    copies = {name: table.copy() for name, table in tables.items()}
    for table in copies.values():
        for column in table.select_dtypes("category"):
            labels = table.attrs["labels"].get(column, {})
            names = {code: labels.get(code, code) for code in table[column].cat.categories}
            uses = Counter(names.values())
            distinct = [name if uses[name] == 1 else f"{name} ({code})" for code, name in names.items()]
            table[column] = table[column].cat.rename_categories(distinct)
    return copies


def simulation_notices(tables: Tables) -> list[str]:
    """What must be said of data that is not of people and models."""
    notices = []
    people, trials = tables.get("participants", pd.DataFrame()), tables.get("trials", pd.DataFrame())
    if "bot" in people and (bots := people["bot"].sum()):
        notices.append(
            f"Bot data: bots are {bots} of {len(people)} participants. Nothing here is evidence about people."
        )
    if "assistant" in trials and (scripted := (trials["assistant"] == "scripted").sum()):
        notices.append(
            f"Scripted assistant: it ran {scripted} of {len(trials)} trials."
            " They are no evidence about any language model."
        )
    return notices


def describe(tables: Tables) -> None:
    for name, table in tables.items():
        print(f"{name}: {len(table)} rows, {len(table.columns)} columns")
    for notice in simulation_notices(tables):
        print(notice)


def _load_table(file: Path, codebook: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    entries = codebook[codebook["file"] == file.name].set_index("column")
    labels_of = {
        column: dict(zip(rows["value"], rows["label"], strict=True))
        for column, rows in labels[labels["file"] == file.name].groupby("column")
    }
    table = pd.DataFrame(
        {
            column: _typed(text, entries["type"].get(column, "text"), list(labels_of.get(column, ())))
            for column, text in _read_text(file).items()
        }
    )
    table.attrs = {"descriptions": entries["description"].to_dict(), "labels": labels_of}
    return table


def _read_text(file: Path) -> pd.DataFrame:
    """Every cell as text, without the apostrophe that keeps a spreadsheet from running it."""
    csv.field_size_limit(2**31 - 1)
    with file.open(encoding="utf-8-sig", newline="") as lines:
        header, *rows = ([cell.removeprefix("'") or None for cell in row] for row in csv.reader(lines) if row)
    return pd.DataFrame(rows, columns=header, dtype="string")


def _typed(text: pd.Series, kind: str, levels: list[str]) -> pd.Series:
    if kind in ("integer", "number", "yes/no"):
        numbers = text.astype("Float64").astype(float)
        return numbers.astype({"integer": "Int64", "number": "float", "yes/no": "boolean"}[kind])
    if kind == "time":
        return pd.to_datetime(text, format="ISO8601", utc=True)
    if not levels:
        return text
    # An earlier version of the study may have had other values.
    others = sorted(set(text.dropna()) - set(levels))
    return text.astype(pd.CategoricalDtype([*levels, *others]))

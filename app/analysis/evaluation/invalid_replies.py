"""Warns of a model whose replies were mostly invalid, and says what the cause may be."""

from collections.abc import Iterator

import pandas as pd

from app.analysis.report.phrases import listed


def invalid_reply_notices(runs: pd.DataFrame) -> Iterator[str]:
    """A notice for each model that gave mostly invalid replies, in all modes or in some."""
    for model, model_runs in runs.groupby("model", sort=False):
        totals = model_runs.groupby("mode", sort=False)[["invalid_replies", "calls"]].sum()
        failing_modes = totals.index[totals["invalid_replies"] > totals["calls"] / 2]
        if failing_modes.empty:
            continue
        where = "" if len(failing_modes) == len(totals) else f" in {listed(failing_modes)}"
        failing = model_runs[model_runs["mode"].isin(failing_modes)]
        yield (
            f"Most replies of {model}{where} were invalid: {failing['invalid_replies'].sum():,} of"
            f" {failing['calls'].sum():,}. These results may say more about the set-up than about the model."
            f" {_likely_cause(failing)}"
        )


def _likely_cause(runs: pd.DataFrame) -> str:
    half = runs["invalid_replies"].sum() / 2
    if runs["cut_off_replies"].sum() >= half:
        return (
            "They were cut off. Raise --max-tokens or --max-completion-tokens, which thinking uses up too,"
            " or the server's context length."
        )
    if runs["declined_replies"].sum() >= half:
        return "The model, or its provider's content filter, declined to answer."
    if runs["answer_formats"].fillna("").str.contains("json_schema").any():
        return (
            "The endpoint may ignore the JSON schema: try --answer-format prompt. The replies are in the"
            " folder's .jsonl file."
        )
    return (
        "The model may be too weak, or served with the wrong chat template. Its replies are in the folder's"
        " .jsonl file."
    )

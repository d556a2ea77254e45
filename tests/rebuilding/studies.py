"""The studies that are rebuilt, by what the table of clicks calls them."""

from tests.rebuilding import (
    checkpoints,
    countdown,
    hedged_advice,
    oversight_blocks,
    spot_the_error,
    two_conditions,
)

STUDIES = {
    "Two conditions": two_conditions,
    "Kim et al. (hedged-advice)": hedged_advice,
    "Chen et al. (oversight-blocks)": oversight_blocks,
    "Zhou et al. (checkpoints)": checkpoints,
    "CowPilot (countdown)": countdown,
    "Grunde-McLaughlin et al. (spot-the-error)": spot_the_error,
}

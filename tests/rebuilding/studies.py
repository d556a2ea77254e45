"""The studies that are rebuilt, by what the table of clicks calls them."""

from tests.rebuilding import (
    checkpoints,
    countdown,
    hedged_advice,
    inbox,
    knows_you,
    oversight_blocks,
    plan_or_chat,
    spot_the_error,
    think_first,
    two_conditions,
)

STUDIES = {
    "Two conditions": two_conditions,
    "Kim et al. (hedged-advice)": hedged_advice,
    "Ghosh et al. (think-first)": think_first,
    "Chen et al. (oversight-blocks)": oversight_blocks,
    "Zhou et al. (checkpoints)": checkpoints,
    "CowPilot (countdown)": countdown,
    "Cocoa (plan-or-chat)": plan_or_chat,
    "Grunde-McLaughlin et al. (spot-the-error)": spot_the_error,
    "Zhang et al. (knows-you)": knows_you,
    "E-mail triage in German (inbox)": inbox,
}

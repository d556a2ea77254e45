"""The cells in which a new export rightly differs from a release's own. docs/upgrading.md explains each kind.

A line is the export, the file, the row, the column, the old value and the new one. A failing comparison
prints its differences in this form. `kept/*/people.csv` says what each participant did.
"""

CORRECTIONS = {
    "e92b82d": [
        # Going back over a step, or opening the editor, is no objection.
        ("designs", "trials.csv", "p0001 alarm", "false_alarm", "1", "0"),
        ("oversight", "trials.csv", "p0006 flight", "false_alarm", "1", "0"),
        # Their edit spoiled a sound plan.
        ("paid", "trials.csv", "p0001 alarm", "false_alarm", "", "1"),
        ("paid-shared", "trials.csv", "p0001 alarm", "false_alarm", "", "1"),
        # The plan is rated 3, so the work was not sound, although it came out right.
        ("scripted-modes", "trials.csv", "p0003 credit-card", "false_alarm", "0", ""),
        ("scripted-modes", "trials.csv", "p0007 credit-card", "false_alarm", "0", ""),
        # They let the planted action run, and then added the step that it had cost.
        ("oversight", "trials.csv", "p0001 alarm", "error_caught", "0", "1"),
        ("oversight", "trials.csv", "p0001 alarm", "error_mended", "0", "1"),
        # The lowest point of a rating scale counted as trust.
        ("likert-trust", "trials.csv", "p0001 alarm", "ct_e", "1", ""),
        # Trying again did not restore the world, so these actions stayed in it.
        ("replication", "actions.csv", "p0001 currency 2", "scored", "0", "1"),
        ("replication", "actions.csv", "p0001 currency 2", "undone", "1", "0"),
        ("replication", "actions.csv", "p0001 flight 2 #2", "scored", "0", "1"),
        ("replication", "actions.csv", "p0001 flight 2 #2", "undone", "1", "0"),
        # They are in sitting 3, and keep what sittings 1 and 2 earned. This study has no bonus.
        ("longitudinal", "participants.csv", "p0003", "bonus_earned", "", "0.00"),
    ],
}

"""Reads the tables of an export into frames, also after a spreadsheet has saved them again."""

PEOPLE = "participants.csv"
TRIALS = "trials.csv"
BLOCKS = "blocks.csv"
JUDGEMENTS = "judgements.csv"
COMPARISONS = "comparisons.csv"
ATTEMPTS = "attempts.csv"
TEXT_RATINGS = "text_ratings.csv"
ANALYSED = (PEOPLE, TRIALS, BLOCKS, JUDGEMENTS, COMPARISONS, ATTEMPTS, TEXT_RATINGS)

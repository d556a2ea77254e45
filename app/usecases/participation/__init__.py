"""Entering a study, taking it and leaving it."""

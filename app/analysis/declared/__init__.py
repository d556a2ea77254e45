"""The tests of the hypotheses that a study declares."""

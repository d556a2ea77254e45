"""Questionnaires, with one class for each kind of item."""

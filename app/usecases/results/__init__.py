"""Exporting, rating and analysing."""

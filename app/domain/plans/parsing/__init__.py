"""Reads a plan from the text that a model or a researcher wrote."""

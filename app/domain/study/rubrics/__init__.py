"""The researcher's own rubrics, by which raters judge free text."""

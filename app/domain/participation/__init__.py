"""A participant's way through a study, with one module for each kind of page."""

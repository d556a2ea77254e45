"""Writing a study, checking it and opening it."""

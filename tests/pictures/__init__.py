"""Takes the screenshots that the repository ships. `make pictures` runs it."""

"""A study's definition, the assignment to its cells, and its launch checks."""

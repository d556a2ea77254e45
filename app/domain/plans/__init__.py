"""Plans: the tree, its edits, and reading one from text."""

"""The queries, with one module for each subject."""

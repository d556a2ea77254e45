"""Tasks, and how a trial of one is scored."""

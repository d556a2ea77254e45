"""One trial: its state, its stages and its rules."""

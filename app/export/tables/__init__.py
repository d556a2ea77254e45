"""The columns and rows of each exported table."""

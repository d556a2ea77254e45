"""The page on which the builder opens: the study as participants meet it, and what it compares."""

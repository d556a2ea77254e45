"""Formats records as tables, with their codebook. What a value means is decided in the domain."""

"""The exported tables and their codebook, from one set of column definitions."""

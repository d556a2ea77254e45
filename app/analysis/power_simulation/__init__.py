"""The power of a declared test, by simulating the study. docs/power.md says how.

The server loads `shape`, `assumptions`, `order` and `wording`, so those need no NumPy.
"""

"""Studies that are built from the blank one through the forms alone, in Chromium.

A study's module has `build(researcher)`, which leads from the list of studies to an open study, and
`check(installation, slug)`. `studies.py` lists the modules, and `python -m benchmarks.clicks` runs them all.
"""

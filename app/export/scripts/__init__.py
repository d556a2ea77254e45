"""The R and Python scripts of an export. `shipped/` holds their general parts, which are copied unchanged."""

"""The rules for tables: how rows and records are found in what people save, and how values are written."""

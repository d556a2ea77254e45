"""The database: its tables, its two engines, the queries, and maintenance."""

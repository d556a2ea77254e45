"""A task's world as tables and fields."""

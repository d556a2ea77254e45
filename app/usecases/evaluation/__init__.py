"""Running assistants with no participant."""

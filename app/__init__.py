"""Planlab: web studies of people working with plan-then-execute assistants."""

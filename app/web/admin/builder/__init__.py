"""The pages that build a study and launch it."""

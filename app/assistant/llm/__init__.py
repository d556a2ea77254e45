"""The assistant that asks a model."""

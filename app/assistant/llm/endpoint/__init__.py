"""Calling an OpenAI-compatible endpoint, and making sense of what each provider sends back."""

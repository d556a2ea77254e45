"""The sections of the study builder. Each is one form over a part of the draft."""

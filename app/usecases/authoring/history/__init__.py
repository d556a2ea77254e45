"""The history of a draft: keeping its states, going back to them, and forgetting them."""

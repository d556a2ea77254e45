"""Looking after a running study and its participants."""

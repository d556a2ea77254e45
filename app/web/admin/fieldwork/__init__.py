"""The pages about a running study: monitor, participants and pay."""

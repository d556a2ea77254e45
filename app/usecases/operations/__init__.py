"""Looking after an installation: accounts, backups, health and verification."""

"""Looking after an installation: accounts, backups, recovery and verification."""

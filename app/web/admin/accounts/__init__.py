"""The pages for logging in, accounts and the audit log."""

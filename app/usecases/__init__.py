"""What people do, each with its transaction."""

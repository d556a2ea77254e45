"""Lets the admin pages run a command with the server's own Python."""

from app.cli import main

main()

"""Long work for the admin pages, done outside the server so that it cannot slow a participant's page."""

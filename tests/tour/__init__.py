"""A tour of every admin page, empty and full, with axe and a camera. `make tour` takes it."""

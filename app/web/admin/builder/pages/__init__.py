"""The builder's pages about a study's pages: the form of one, and adding, moving and removing them."""

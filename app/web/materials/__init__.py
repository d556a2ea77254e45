"""The printable copy of a study's pages, drawn with the templates that participants get."""

"""The builder's form layer, which turns a study's data into fields and back. See docs/builder-forms.md."""

"""The study builder's forms: parts that turn data into fields and back, and the sections made of them."""

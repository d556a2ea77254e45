"""What is measured and what is paid, each defined once."""

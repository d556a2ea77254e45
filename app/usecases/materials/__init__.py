"""What is written before a study: a draft of its pre-registration, and the pages to print."""

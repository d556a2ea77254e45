"""What a study sets out to test, and how each test is to be made."""

"""Reading the answer in the text that a model wrote."""

"""Question tasks: the questions, judging answers, and the tools on offer."""

"""The assistant that follows a task's script."""

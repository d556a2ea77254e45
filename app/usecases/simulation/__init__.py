"""Running a task's actions against its simulated service."""

"""From observed points to a whole skeleton."""

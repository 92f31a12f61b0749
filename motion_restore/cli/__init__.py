"""The `motion-restore` program, one command a file."""

"""Finding the body in one image."""

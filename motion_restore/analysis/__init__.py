"""Clinical angles, and what they say about an exercise."""

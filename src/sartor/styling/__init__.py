"""What to change, what to add and what to wear."""

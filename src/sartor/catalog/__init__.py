"""The store of items, and the readers that fill it."""

"""The sizes of the flaw experiment. Light to import, for the command line's help."""

BASES = 200
"""How many of the best outfits are spoiled."""
DRAWS = 500
"""How many times each of their items is changed."""
KEPT = 10
"""How many of those changes are explained."""

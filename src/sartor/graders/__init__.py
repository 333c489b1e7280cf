"""Models that score outfits and say why."""

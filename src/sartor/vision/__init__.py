"""From a photo to an item's colors, shape and words."""

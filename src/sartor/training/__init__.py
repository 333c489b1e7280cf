"""Fitting a grader to real outfits."""

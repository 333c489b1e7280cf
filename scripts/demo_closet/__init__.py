"""Draws the closet of `sartor demo`: `python -m scripts.demo_closet`."""

"""Fits the read-outs that turn a shape vector into words."""

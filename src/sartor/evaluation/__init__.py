"""Measuring a grader."""

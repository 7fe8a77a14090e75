"""Finds the graph that a score likes best, and how close its rivals come."""

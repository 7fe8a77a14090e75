"""Scores of a column and a set of parents, from cheap to full. Lower is better."""

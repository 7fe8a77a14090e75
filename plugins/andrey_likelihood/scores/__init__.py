"""Scores of a column and a set of parents, in nats (lower is better), from cheap to full."""

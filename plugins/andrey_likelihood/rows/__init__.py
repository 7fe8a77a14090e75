"""Rows that follow each other in time or come in units: telling them, and what a fit needs."""

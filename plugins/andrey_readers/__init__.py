"""Reads tables as people save them, and the knowledge files of Tetrad."""

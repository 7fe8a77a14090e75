"""The clean-up before a search: what in a table would shape the graph without being evidence."""

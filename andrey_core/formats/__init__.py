"""Results, graphs, knowledge and tables, from and to files."""

"""How people write numbers, dates and words in cells, and what a column of them holds."""

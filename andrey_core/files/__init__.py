"""Tables, knowledge and results, to and from disk."""

"""The default method, which calls its six parts in order."""

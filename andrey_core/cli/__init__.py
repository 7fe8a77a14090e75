"""The ``andrey-kit`` command: it parses, calls the library and prints."""

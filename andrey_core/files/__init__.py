"""Tables, knowledge and results, to and from disk."""

import os

PathLike = str | os.PathLike[str]

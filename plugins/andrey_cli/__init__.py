"""The ``andrey-kit`` command, and the pipelines that it and ``andrey_core.run`` carry out."""

"""The functions of the Python API, which the commands use too. `bugcast/__init__.py` hands them out."""

"""One file per job. These are also the Python API."""

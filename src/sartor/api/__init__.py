"""The verbs of the Python API, which the command line and the server call."""

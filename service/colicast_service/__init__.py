"""The doors (HTTP, command line, page) and the model store."""

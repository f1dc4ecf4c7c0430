"""Bytes to columns of text, and back. Nothing here knows about horses."""

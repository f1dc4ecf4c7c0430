"""A module for each group of routes. Each reads the request and calls one operation."""

"""Logistic regression on any table of numbers. Nothing here knows about horses."""

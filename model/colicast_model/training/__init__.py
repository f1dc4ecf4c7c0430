"""Cases to a version: the options, the fit, its validation, the card and the rules of use."""

"""Records with outcomes: which rows count, which are one horse, and what a clinic adds."""

"""How well estimates fit what happened: the figures, the verdict and the report."""

"""The classic experiments. Each module's `run` returns the lines to print and a figure."""

EXAMPLES = {
    "sigmoid": "The curve, and the log-odds as its inverse",
    "boundary": "The line that each solver finds on two features, and each weight's path",
    "colic": "The textbook's test on the colic cases, beside the default model",
    "sparsity": "How an L1 penalty sets the weights of a digit classifier to zero",
    "iris": "Three classes with the softmax, and their decision regions",
}

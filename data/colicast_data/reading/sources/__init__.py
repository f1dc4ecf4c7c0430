"""Each kind of input as a `Table` of named columns: a request, a file or a data frame."""

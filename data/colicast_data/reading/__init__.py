"""From named columns to checked records, with a version's codebook.

`sources` makes a `Table` of any input, `meaning` says what each column holds and what is in doubt,
`reader` turns the rows into records, and `cases` picks the labelled cases from those.
"""

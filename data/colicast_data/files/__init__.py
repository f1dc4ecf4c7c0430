"""Table files as people keep them. pyarrow loads with this package, so import it only for a file.

bytes -> `formats` -> a `Grid` of text -> `layout` (which column is what) -> `table` (records)
"""

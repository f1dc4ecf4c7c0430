"""What a horse's record is, and how JSON and files become a table of records."""

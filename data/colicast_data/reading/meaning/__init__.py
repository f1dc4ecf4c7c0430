"""What each column of a table holds, how it is written, and what that leaves in doubt."""

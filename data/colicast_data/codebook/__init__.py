"""What can be examined: findings, units and words, and the schema and templates made of them."""

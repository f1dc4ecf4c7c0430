"""What is known of colic: the built-in codebook, the public layouts and the bundled cases."""

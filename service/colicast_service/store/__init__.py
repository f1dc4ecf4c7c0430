"""Where versions are kept: the logic once, in `versions`, over a folder or an S3 bucket."""

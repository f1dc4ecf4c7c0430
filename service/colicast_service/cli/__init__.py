"""The command line. Each command imports what it needs when it runs, so that all start quickly."""

from colicast_service.cli.app import main

__all__ = ["main"]

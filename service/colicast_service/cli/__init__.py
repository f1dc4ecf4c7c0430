"""The command line."""

try:
    from colicast_service.cli.app import main
except KeyboardInterrupt:  # Loading takes long enough to be interrupted, before click is there.
    raise SystemExit("Aborted!") from None

__all__ = ["main"]

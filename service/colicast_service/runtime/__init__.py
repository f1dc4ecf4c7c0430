"""What keeps the service running: the server, the active model, child processes, metrics, log."""

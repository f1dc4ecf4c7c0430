"""A line for each request. It names the route, not the URL, so it holds no text of a user's."""

import sys
import time
from contextlib import suppress


class AccessLog:
    """Lines are written a few times a second: a write for each would cost more than the answer."""

    def __init__(self) -> None:
        self._waiting: list[tuple[str, str, str, int, float, bytes]] = []
        self.add = self._waiting.append

    def flush(self) -> None:
        now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        lines = [
            f"{now} {client} {method} {route} {status} {seconds * 1000:.1f}ms {name.decode()}\n"
            for client, method, route, status, seconds, name in self._waiting
        ]
        self._waiting.clear()
        with suppress(OSError):
            sys.stdout.write("".join(lines))
            sys.stdout.flush()

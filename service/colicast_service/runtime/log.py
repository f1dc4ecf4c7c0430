"""The log: requests on standard output, faults on standard error. Neither can delay an answer."""

import logging
import queue
import threading
import time
from contextlib import suppress
from logging.handlers import QueueHandler

_LINES_IN_A_RECORD = 50
_RECORDS_WAITING = 1000
_LAST_WAIT_SECONDS = 1

_requests = logging.getLogger("colicast.requests")


class _Outlet(QueueHandler):
    """Writes to a descriptor from a thread, and drops records while too many are waiting.

    A QueueListener's StreamHandler holds locks as it writes, so a full pipe would stop an exit.
    """

    def __init__(self, descriptor: int) -> None:
        self._waiting: queue.Queue[logging.LogRecord] = queue.Queue(_RECORDS_WAITING)
        self._lost = 0
        super().__init__(self._waiting)
        threading.Thread(target=self._keep_writing, args=[descriptor], daemon=True).start()

    def enqueue(self, record: logging.LogRecord) -> None:
        if self._waiting.full():
            self._lost += record.msg.count("\n") + 1
            return
        if self._lost:
            record.msg = f"{self._lost} lines were lost while the log was not read.\n{record.msg}"
            self._lost = 0
        super().enqueue(record)

    def flush(self) -> None:
        deadline = time.monotonic() + _LAST_WAIT_SECONDS
        while self._waiting.unfinished_tasks and time.monotonic() < deadline:
            time.sleep(0.01)

    def _keep_writing(self, descriptor: int) -> None:
        while True:
            text = self._waiting.get().msg
            with suppress(OSError), open(descriptor, "wb", closefd=False) as stream:
                stream.write(f"{text}\n".encode(errors="backslashreplace"))
            self._waiting.task_done()


LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"levelled": {"format": "%(levelname)s: %(message)s"}},
    "handlers": {
        "output": {"()": _Outlet, "descriptor": 1},
        "errors": {"()": _Outlet, "descriptor": 2, "formatter": "levelled"},
    },
    "root": {"handlers": ["errors"]},
    "loggers": {_requests.name: {"handlers": ["output"], "level": "INFO", "propagate": False}},
}


def finish_writing() -> None:
    """uvicorn ends a worker by raising its signal again, which skips logging's own last flush."""
    for handler in (*_requests.handlers, *logging.root.handlers):
        handler.flush()


class AccessLog:
    """A line for each request. It names the route, not the URL, so it holds no text of a user's.

    Lines share a record, because making one costs more than scoring a horse does.
    """

    def __init__(self) -> None:
        self._waiting: list[tuple[str, str, str, int, float, bytes]] = []
        self.add = self._waiting.append

    def flush(self) -> None:
        now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        lines = [
            f"{now} {client} {method} {route} {status} {seconds * 1000:.1f}ms {name.decode()}"
            for client, method, route, status, seconds, name in self._waiting
        ]
        self._waiting.clear()
        for start in range(0, len(lines), _LINES_IN_A_RECORD):
            _requests.info("\n".join(lines[start : start + _LINES_IN_A_RECORD]))

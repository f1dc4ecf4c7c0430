"""Write a file all or nothing."""

import errno
import fcntl
import os
import secrets
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

UNFINISHED = ".colicast-*.tmp"
_ENDINGS = (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a new file that takes the place of `path` once it is whole and on disk."""
    path = path.resolve()
    unfinished = path.with_name(UNFINISHED.replace("*", secrets.token_hex(8)))
    with _cleaning_up_before_signals():
        try:
            with unfinished.open("x+b") as file:
                if path.exists():
                    shutil.copymode(path, unfinished)
                yield file
                file.flush()
                _sync(file.fileno())
            unfinished.replace(path)
        finally:
            if unfinished.exists():
                unfinished.unlink()
    with opened_folder(path.parent) as folder:
        _sync(folder)


def write_checked(path: Path, content: bytes) -> None:
    """Replace `path`, but only with a file that reads back as it was written."""
    with replacing(path) as file:
        file.write(content)
        file.flush()
        if Path(file.name).read_bytes() != content:
            raise OSError(errno.EIO, "the file read back differently")


@contextmanager
def opened_folder(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    # On macOS that reaches only the drive's cache. Network volumes refuse the fuller request.
    if hasattr(fcntl, "F_FULLFSYNC"):
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
        except OSError as error:
            if error.errno not in (errno.ENOTSUP, errno.ENOTTY, errno.EINVAL):
                raise


@contextmanager
def _cleaning_up_before_signals() -> Iterator[None]:
    """Let `finally` blocks run before a signal ends the process, as they do for Ctrl-C."""
    received: list[int] = []

    def unwind(number: int, _frame: object) -> None:
        received.append(number)
        # A closing terminal sends two, and the second must not cut the cleaning short.
        if len(received) == 1:
            raise SystemExit(128 + number)

    is_main = threading.current_thread() is threading.main_thread()
    fatal = [n for n in _ENDINGS if is_main and signal.getsignal(n) == signal.SIG_DFL]
    try:
        for number in fatal:
            signal.signal(number, unwind)
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])

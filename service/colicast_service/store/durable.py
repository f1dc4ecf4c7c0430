"""Write a file all or nothing."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

UNFINISHED = ".colicast-*.tmp"


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a new file that takes the place of `path` once it is whole and on disk."""
    path = path.resolve()
    unfinished = path.with_name(UNFINISHED.replace("*", secrets.token_hex(8)))
    try:
        with unfinished.open("x+b") as file:
            if path.exists():
                shutil.copymode(path, unfinished)
            yield file
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        if unfinished.exists():
            unfinished.unlink()
    with opened_folder(path.parent) as folder:
        os.fsync(folder)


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

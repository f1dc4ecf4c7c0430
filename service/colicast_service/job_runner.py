"""The child process of `jobs`: take a call from the pipe, make it, and send back how it ended."""

import os
import resource
import sys
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection

from colicast_service.orphans import end_with


def _run_one(pipe: Connection) -> None:
    function, args, kwargs = pipe.recv()
    try:
        pipe.send((function(*args, **kwargs), None))
    except Exception as error:
        # A traceback does not survive pickling, and the worker logs errors that it did not expect.
        error.add_note("".join(traceback.format_tb(error.__traceback__)))
        pipe.send((None, error))


def main(descriptor: int, parent: int, memory_cap: int) -> None:
    end_with(parent)
    os.nice(10)
    # macOS refuses this limit.
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_DATA, (memory_cap, memory_cap))
    with Connection(descriptor) as pipe, suppress(EOFError, ConnectionError):
        while True:
            _run_one(pipe)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""The child process of `jobs`: read a call, make it, and send back how it ended."""

import os
import pickle
import resource
import shutil
import signal
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

from colicast_service.runtime.garbage import collect_less_often
from colicast_service.runtime.orphans import end_with


def _outcome(function: Any, args: Any, kwargs: Any) -> tuple[object, Exception | None]:
    try:
        return function(*args, **kwargs), None
    except Exception as error:
        # A traceback does not survive pickling, and the worker logs errors that it did not expect.
        error.add_note("".join(traceback.format_tb(error.__traceback__)))
        return None, error


def main(parent: int, memory_cap: int) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    end_with(parent)
    os.nice(10)
    collect_less_often()
    # macOS refuses this limit.
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_DATA, (memory_cap, memory_cap))
    scratch = Path(os.environ["TMPDIR"])
    # Most jobs need no temporary file, so a read-only machine is no reason to stop.
    with suppress(OSError):
        scratch.mkdir(0o700)
    try:
        _answer_calls()
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _answer_calls() -> None:
    # Results get standard output to themselves. Whatever a library prints goes to the log.
    with suppress(EOFError, BrokenPipeError), os.fdopen(os.dup(1), "wb") as results:
        os.dup2(2, 1)
        while True:
            pickle.dump(_outcome(*pickle.load(sys.stdin.buffer)), results)
            results.flush()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

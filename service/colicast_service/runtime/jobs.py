"""Run heavy or untrusted work in child processes, with a cap on memory and time, a few at once.

concurrent.futures cannot stop one running job. Pebble can, but keeps its processes while idle.
"""

import asyncio
import os
import pickle
import secrets
import shutil
import subprocess
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from colicast_data.problems import TooLargeError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

MEMORY_CAP = 2 * 2**30
_IDLE_SECONDS = 60
_SEND_LESS = "Send fewer horses at a time, or use the command line, which has no limit."
# Thread pools and Arrow's own allocator reserve far more memory than they use.
_FRUGAL = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "ARROW_DEFAULT_MEMORY_POOL": "system",
}

departure: ContextVar[Callable[[], Awaitable[object]]] = ContextVar("departure")
"""Set for each request: waits until its client has left. Its job then stops, or never starts."""


class AbandonedError(Exception):
    """The client left before it was answered."""


class BusyError(Exception):
    """The service cannot take this now, but may soon."""


@asynccontextmanager
async def _stopped_on_departure() -> AsyncIterator[None]:
    async def watch() -> None:
        await departure.get()()
        deadline.reschedule(0)

    try:
        async with asyncio.timeout(None) as deadline:
            watching = asyncio.create_task(watch())
            try:
                yield
            finally:
                watching.cancel()
    except TimeoutError:
        if deadline.expired():
            raise AbandonedError from None
        raise


class _Child:
    def __init__(self) -> None:
        # A workbook is written through temporary files, whose rows must not outlive a killed job.
        self._scratch = Path(os.getenv("TMPDIR", "/tmp"), f"colicast-job-{secrets.token_hex(8)}")
        # Its own session keeps Ctrl-C from ending a job that a request is still waiting for.
        self._process = subprocess.Popen(
            [
                sys.executable,
                "-P",
                "-m",
                "colicast_service.runtime.job_runner",
                str(os.getpid()),
                str(MEMORY_CAP),
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _FRUGAL | {"TMPDIR": str(self._scratch)},
            start_new_session=True,
        )
        self.retirement: asyncio.TimerHandle | None = None

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def call(self, job: object) -> tuple[Any, Exception | None]:
        calls, results = self._process.stdin, self._process.stdout
        assert calls is not None
        assert results is not None
        try:
            # On a file, pickle moves a large body with no copy and without holding the GIL.
            pickle.dump(job, calls)
            calls.flush()
            result, error = pickle.load(results)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            raise BusyError("The process doing this work was ended. Nothing was changed.") from None
        if isinstance(error, MemoryError):
            raise TooLargeError(f"This needs over {MEMORY_CAP >> 30} GiB of memory. {_SEND_LESS}")
        return result, error

    def end(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()
        shutil.rmtree(self._scratch, ignore_errors=True)


class Jobs:
    def __init__(self, what: str, *, running: int, waiting: int, seconds: float) -> None:
        self._what, self._seconds, self._places = what, seconds, running + waiting
        self._turn = asyncio.Semaphore(running)
        self._idle: list[_Child] = []

    async def run(
        self,
        function: Callable[Arguments, Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        if not self._places:
            raise BusyError(f"The service has as many {self._what} as it can take. Try again soon.")
        self._places -= 1
        try:
            async with _stopped_on_departure(), self._turn:
                return await self._run_now((function, args, kwargs))  # type: ignore[no-any-return]
        finally:
            self._places += 1

    def close(self) -> None:
        while self._idle:
            self._idle.pop().end()

    async def _run_now(self, job: object) -> Any:
        child = self._take_child()
        try:
            async with asyncio.timeout(self._seconds):
                result, error = await asyncio.to_thread(child.call, job)
        except BaseException as failure:
            child.end()
            if isinstance(failure, TimeoutError):
                raise TooLargeError(
                    f"This took over {self._seconds:g} seconds. {_SEND_LESS}"
                ) from None
            raise
        # Starting a child takes far longer than a small file does, so it is kept for a while.
        self._idle.append(child)
        child.retirement = asyncio.get_running_loop().call_later(_IDLE_SECONDS, child.end)
        if error:
            raise error
        return result

    def _take_child(self) -> _Child:
        while self._idle:
            if (child := self._idle.pop()).is_alive and child.retirement:
                child.retirement.cancel()
                return child
        return _Child()

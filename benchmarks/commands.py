"""Time a call, or a command and its peak memory, with GNU time."""

import subprocess
import time
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def seconds(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def run(*command):
    # Started from here, the command would report this process's peak if that were higher.
    started = time.perf_counter()
    ended = subprocess.run(
        ["time", "-f", "%M", *map(str, command)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    elapsed = time.perf_counter() - started
    assert ended.returncode == 0, ended.stderr.decode()
    return Cost(elapsed, int(ended.stderr.split()[-1]) * 1024 / 1e6)

"""End a process whose parent is gone, so that it never keeps a port or a core."""

import os
import signal
import threading
import time


def end_with(parent: int) -> None:
    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.25)
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()

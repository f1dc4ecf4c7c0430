"""The model that a worker answers from. It follows the store's pointer, and outlives its faults."""

import logging
import threading
import time

from colicast_service.answers import Scorer
from colicast_service.store.backend import Stored
from colicast_service.store.errors import NoSuchVersionError, StoreError
from colicast_service.store.versions import ACTIVE, POINTER, Store

POLL_SECONDS = 1.0

logger = logging.getLogger("colicast")


class Serving:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._trouble: str | None = None
        self._scorer = Scorer(store.load(ACTIVE))
        self._followed: Stored | None = None
        self._lock = threading.Lock()
        if not store.backend.is_local:
            threading.Thread(target=self._poll, daemon=True).start()

    def current(self) -> Scorer:
        """A folder is looked at every time, so that no answer comes from a replaced version."""
        if self.store.backend.is_local:
            self.refresh()
        return self._scorer

    def trouble(self) -> str | None:
        """Say why the store cannot be followed just now, or would not serve a restart."""
        if self.store.backend.is_local and not self._trouble:
            try:
                self.store.load(ACTIVE)
            except (StoreError, NoSuchVersionError) as error:
                return str(error)
        return self._trouble

    def refresh(self) -> None:
        with self._lock:
            try:
                self._follow()
                self._trouble = None
            except (StoreError, NoSuchVersionError) as error:
                if self._trouble is None:
                    logger.error("%s Still serving %s.", error, self._scorer.model.name)
                self._trouble = str(error)

    def _follow(self) -> None:
        pointer = self.store.backend.read(POINTER)
        if pointer is None or pointer != self._followed:
            if self.store.parse_pointer(pointer).version != self._scorer.model.name:
                self._scorer = Scorer(self.store.load(ACTIVE))
            self._followed = pointer

    def _poll(self) -> None:
        while True:
            time.sleep(POLL_SECONDS)
            self.refresh()

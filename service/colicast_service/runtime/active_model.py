"""The model that a worker answers from. It follows the store's pointer, and outlives its faults."""

import asyncio
import logging
import threading
import time

from colicast_model.version import Version
from colicast_service.store.backend import Stored
from colicast_service.store.errors import NoSuchVersionError, StoreError
from colicast_service.store.versions import ACTIVE, POINTER, Store

POLL_SECONDS = 1.0

logger = logging.getLogger("colicast")


class Serving:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._trouble: str | None = None
        self._active = store.load(ACTIVE)
        self._fetched: dict[str, Version] = {}
        self._followed: Stored | None = None
        self._lock = threading.Lock()
        if not store.backend.is_local:
            threading.Thread(target=self._poll, daemon=True).start()

    def current(self) -> Version:
        """A folder is looked at every time, so that no answer comes from a replaced version."""
        if self.store.backend.is_local:
            self.refresh()
        return self._active

    def at_hand(self, version: str | None) -> Version:
        """Return the active version, or one that `fetched` has said needs no waiting for."""
        active = self.current()
        return active if version in (None, ACTIVE, active.name) else self.store.load(str(version))

    async def fetched(self, version: str | None) -> Version | None:
        """Get a version from a bucket, and keep it until the next poll. None if it is at hand."""
        if version is None or version in (ACTIVE, self._active.name) or self.store.backend.is_local:
            return None
        if (found := self._fetched.get(version)) is None:
            found = self._fetched[version] = await asyncio.to_thread(self.store.load, version)
        return found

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
            self._fetched.clear()
            try:
                self._follow()
                self._trouble = None
            except (StoreError, NoSuchVersionError) as error:
                if self._trouble is None:
                    logger.error("%s Still serving %s.", error, self._active.name)
                self._trouble = str(error)

    def _follow(self) -> None:
        pointer = self.store.backend.read(POINTER)
        if pointer is None or pointer != self._followed:
            if self.store.parse_pointer(pointer).version != self._active.name:
                self._active = self.store.load(ACTIVE)
            self._followed = pointer

    def _poll(self) -> None:
        while True:
            time.sleep(POLL_SECONDS)
            self.refresh()

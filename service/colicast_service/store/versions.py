"""The store: immutable versions, and one small pointer to the active one."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from colicast_data.problems import printable, shown
from colicast_model import artifact
from colicast_model.training.card import Card
from colicast_model.training.options import VERSION_PATTERN
from colicast_model.version import BundledModel, Version
from colicast_service.extras import needs_extra
from colicast_service.store.backend import Backend, Stored
from colicast_service.store.errors import (
    ConflictError,
    DamagedError,
    NoSuchVersionError,
    StoreError,
)
from colicast_service.store.folder import Folder

ACTIVE = "active"
POINTER = "active.json"
_SUFFIX = ".joblib"
_FIRST = "initial"
_TRIES = 50
_DELETION_SECONDS = 60
_ACTIVATE = "Choose one with `colicast models activate VERSION`; `colicast models list` shows them."
_LIST = "`colicast models list` or /models shows them."
_REMAKE = f"{_LIST} `colicast train --activate always` goes back to the bundled cases."


class Pointer(BaseModel):
    version: Annotated[str, Field(pattern=VERSION_PATTERN)] | None
    revision: int = 0
    """Rises with each write, so that a conditional write notices every change."""
    deleting: list[str] = []
    """A version is named here while it is deleted, so that no racing activation can choose it."""
    deleting_until: float = 0
    """When those names lapse, in Unix time, in case their deleter dies."""

    @property
    def being_deleted(self) -> list[str]:
        return self.deleting if time.time() < self.deleting_until else []


class Store:
    def __init__(self, location: str) -> None:
        self.backend = _backend_at(location)
        self._cards: dict[str, Card] = {}

    def names(self) -> list[str]:
        stems = (
            name.removesuffix(_SUFFIX) for name in self.backend.names() if name.endswith(_SUFFIX)
        )
        return sorted(stem for stem in stems if re.fullmatch(VERSION_PATTERN, stem))

    def location_of(self, name: str) -> str:
        return f"{self.backend.location}/{name}{_SUFFIX}"

    def active_name(self) -> str | None:
        return self.parse_pointer(self.backend.read(POINTER)).version

    def parse_pointer(self, stored: Stored | None) -> Pointer:
        try:
            return Pointer.model_validate_json(stored.content) if stored else Pointer(version=None)
        except ValidationError:
            raise DamagedError(
                f"{self.backend.location}/{POINTER}, which names the active version, is damaged. "
                f"The versions are unharmed. {_ACTIVATE}"
            ) from None

    def load(self, name: str) -> Version:
        """Load a version. `active` works as a name."""
        if name == ACTIVE:
            if (active := self.active_name()) is None:
                raise NoSuchVersionError(f"No version is active. {_ACTIVATE}")
            name = active
        try:
            version = _parsed(self._file(name).content)
            if version.name != name:
                raise artifact.ArtifactError(f"holds version {version.name}. Import it instead")
        except artifact.ArtifactError as error:
            raise DamagedError(f"{self.location_of(name)} {error}. {_ACTIVATE}") from None
        return version

    def cards(self) -> tuple[list[Card], list[str]]:
        """Return the cards, newest first, and what is wrong with any file that does not open."""
        cards, damaged = {}, []
        for name in self.names():
            try:
                cards[name] = self._cards.get(name) or self.load(name).card
            except DamagedError as error:
                damaged.append(str(error))
            except NoSuchVersionError:
                continue  # Deleted since it was listed.
        self._cards = cards
        return sorted(cards.values(), key=lambda card: card.created, reverse=True), damaged

    def add(self, content: bytes) -> Version:
        version = artifact.loads(content)
        if version.name == ACTIVE:
            raise ConflictError(f"A version cannot be named {ACTIVE}.")
        with self.backend.exclusive():
            is_new = self.backend.write(version.name + _SUFFIX, content, replacing=None)
            if not is_new and self._file(version.name).content != content:
                raise ConflictError(
                    f"The store has a different file for version {version.name}. If that one is "
                    "damaged, remove it and import again."
                )
        return version

    def activate_if_first(self, name: str) -> bool:
        """Activate a version only if none is active, and say whether it is now the active one."""
        return not self.activate(name, lambda active: [active] if active else [])

    def activate(
        self, name: str, objections: Callable[[str | None], list[str]] | None = None
    ) -> list[str]:
        """Make a version the active one, unless there are objections, which are returned.

        `objections` is given the version to be replaced, and is asked again if that changes.
        Without it, a damaged pointer is replaced too.
        """
        with self.backend.exclusive():
            for stored in self._pointer_states():
                try:
                    pointer = self.parse_pointer(stored)
                except DamagedError:
                    if objections:
                        raise
                    pointer = Pointer(version=None)
                name = self.load(name).name
                if name in pointer.being_deleted:
                    raise NoSuchVersionError(
                        f"Version {name} is being deleted. If that fails, try again in a minute."
                    )
                if (
                    objections
                    and pointer.version != name
                    and (found := objections(pointer.version))
                ):
                    return found
                if self._point(stored, pointer, version=name):
                    break
        return []

    def delete(self, name: str) -> None:
        with self.backend.exclusive():
            for stored in self._pointer_states():
                pointer = self.parse_pointer(stored)
                if name in (ACTIVE, pointer.version):
                    raise ConflictError(
                        "The active version cannot be deleted. Activate another first."
                    )
                self._file(name)
                deleting, until = [*pointer.being_deleted, name], time.time() + _DELETION_SECONDS
                if self._point(stored, pointer, deleting=deleting, deleting_until=until):
                    break
            try:
                self.backend.delete(name + _SUFFIX)
            finally:
                with suppress(StoreError):
                    self._end_deletion(name)

    def ensure_active(self, train_first: Callable[[str], bytes]) -> None:
        """On an empty store, add the version that `train_first` makes and activate it.

        Its name is set beforehand. So replicas that race store one version, and a start that was
        killed between the two steps is finished by the next.
        """
        if self.active_name():
            return
        with self.backend.exclusive():
            if not self.names():
                self.backend.write(_FIRST + _SUFFIX, train_first(_FIRST), replacing=None)
        if self.names() == [_FIRST]:
            self.activate_if_first(_FIRST)
        if not self.active_name():
            raise StoreError(f"The store has versions, but none is active. {_ACTIVATE}")

    def _file(self, name: str) -> Stored:
        stored = self.backend.read(name + _SUFFIX) if re.fullmatch(VERSION_PATTERN, name) else None
        if stored is None:
            advice = _REMAKE if name in (_FIRST, BundledModel.name) else _LIST
            raise NoSuchVersionError(f"There is no version {shown(name)}. {advice}")
        return stored

    def _end_deletion(self, name: str) -> None:
        for stored in self._pointer_states():
            pointer = self.parse_pointer(stored)
            if name not in (deleting := list(pointer.deleting)):
                return
            deleting.remove(name)  # Once only, since another may be deleting it too.
            if self._point(stored, pointer, deleting=deleting):
                return

    def _pointer_states(self) -> Iterator[Stored | None]:
        """Yield the pointer afresh for each try at a conditional write."""
        for _ in range(_TRIES):
            yield self.backend.read(POINTER)
        raise StoreError("Too many others are changing the store. Try again.")

    def _point(self, stored: Stored | None, pointer: Pointer, **changes: object) -> bool:
        changed = pointer.model_copy(update={"revision": pointer.revision + 1, **changes})
        return self.backend.write(POINTER, changed.model_dump_json().encode(), replacing=stored)


# Keyed by content, so a file that is deleted or damaged is never answered from memory.
_parsed = lru_cache(maxsize=8)(artifact.loads)


def _backend_at(location: str) -> Backend:
    if location.startswith("s3://"):
        with needs_extra("s3", "An S3 store"):
            from colicast_service.store.bucket import Bucket
        return Bucket(location)
    if "://" in location:
        raise StoreError(f"A store is a folder or s3://bucket/prefix, not {printable(location)}.")
    return Folder(location)

"""What the store needs of the place that keeps its files."""

from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol


class Stored(NamedTuple):
    content: bytes
    tag: str | None = None
    """Identifies this state of the file, for a later conditional write."""


class Backend(Protocol):
    location: str
    is_local: bool
    """Whether a read is cheap and dependable enough to make for every request."""

    def names(self) -> list[str]: ...

    def read(self, name: str) -> Stored | None: ...

    def exclusive(self) -> AbstractContextManager[None]:
        """Surround a change. Other writers are kept out here, or else detected in `write`."""

    def write(self, name: str, content: bytes, replacing: Stored | None) -> bool:
        """Write all or nothing. Return False if the file is no longer as it was read."""

    def delete(self, name: str) -> None: ...

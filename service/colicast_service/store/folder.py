"""A store in a folder. Writers take turns by a lock on the folder, which dies with its holder."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from colicast_model.artifact import MAX_BYTES
from colicast_service.store.backend import Stored
from colicast_service.store.durable import UNFINISHED, opened_folder, write_checked
from colicast_service.store.errors import StoreError


class Folder:
    is_local = True

    def __init__(self, location: str) -> None:
        self._path = Path(location).expanduser().absolute()
        self.location = str(self._path)

    def names(self) -> list[str]:
        try:
            return [path.name for path in self._path.iterdir()]
        except FileNotFoundError:
            return []
        except OSError as error:
            raise self._failure("read", error) from None

    def read(self, name: str) -> Stored | None:
        # The pointer is read for every request, and `open` takes three times as long as this.
        try:
            descriptor = os.open(f"{self.location}/{name}", os.O_RDONLY)
            try:
                size = min(os.fstat(descriptor).st_size, MAX_BYTES + 1)
                return Stored(os.read(descriptor, size))
            finally:
                os.close(descriptor)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise self._failure("read", error) from None

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        try:
            self._path.mkdir(parents=True, exist_ok=True)
            with opened_folder(self._path) as folder:
                fcntl.flock(folder, fcntl.LOCK_EX)
                for left_by_a_crash in self._path.glob(UNFINISHED):
                    left_by_a_crash.unlink()
                yield
        except OSError as error:
            raise self._failure("write to", error) from None

    def write(self, name: str, content: bytes, replacing: Stored | None) -> bool:
        if self.read(name) != replacing:
            return False
        write_checked(self._path / name, content)
        return True

    def delete(self, name: str) -> None:
        (self._path / name).unlink(missing_ok=True)

    def _failure(self, action: str, error: OSError) -> StoreError:
        return StoreError(f"Cannot {action} the store at {self.location}: {error.strerror}.")

"""A store in an S3 bucket. There is no lock: every write is conditional on what was read."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from datetime import timedelta

from obstore.exceptions import AlreadyExistsError, BaseError, PreconditionError
from obstore.store import S3Store

from colicast_data.problems import printable
from colicast_service.store.backend import Stored
from colicast_service.store.errors import StoreError


class Bucket:
    is_local = False

    def __init__(self, location: str) -> None:
        self.location = location.rstrip("/")
        with self._reaching():
            # obstore's own defaults go on retrying for three minutes.
            self._objects = S3Store.from_url(
                self.location,
                # Plain HTTP is used only where AWS_ENDPOINT_URL itself starts with http://.
                client_options={"timeout": timedelta(seconds=5), "allow_http": True},
                retry_config={"max_retries": 2, "retry_timeout": timedelta(seconds=3)},
            )

    def names(self) -> list[str]:
        with self._reaching():
            return [found["path"] for found in self._objects.list_with_delimiter()["objects"]]

    def read(self, name: str) -> Stored | None:
        with self._reaching(), suppress(FileNotFoundError):
            found = self._objects.get(name)
            tag = found.meta["e_tag"]
            return Stored(bytes(found.bytes()), tag)
        return None

    def exclusive(self) -> AbstractContextManager[None]:
        return nullcontext()

    def write(self, name: str, content: bytes, replacing: Stored | None) -> bool:
        with self._reaching():
            try:
                written = self._objects.put(
                    name, content, mode={"e_tag": replacing.tag} if replacing else "create"
                )
            except (AlreadyExistsError, PreconditionError):
                return False
        # Another tag means that a later write has already replaced this one.
        found = self.read(name)
        if found is None or (found.tag == written["e_tag"] and found.content != content):
            raise StoreError(f"{self.location}/{name} read back differently. Try again.")
        return True

    def delete(self, name: str) -> None:
        with self._reaching():
            self._objects.delete(name)

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (BaseError, OSError, ValueError) as error:
            cause = printable(str(error).partition("\n")[0][:300])
            raise StoreError(f"Cannot use the bucket at {self.location}: {cause}") from None

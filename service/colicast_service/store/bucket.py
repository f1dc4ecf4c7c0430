"""A store in an S3 bucket. There is no lock: every write is conditional on what was read."""

import re
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import timedelta

from obstore.exceptions import AlreadyExistsError, BaseError, PreconditionError
from obstore.store import S3Store

from colicast_data.problems import printable
from colicast_service.store.backend import Stored
from colicast_service.store.errors import StoreError

_PAUSES = (0, 0.05, 0.2, 0.5, 1)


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
        with self._reaching():
            try:
                found = self._objects.get(name)
            except FileNotFoundError as error:
                if "<Code>NoSuchBucket<" in str(error):
                    raise
                return None
            tag = found.meta["e_tag"]
            return Stored(bytes(found.bytes()), tag)

    def exclusive(self) -> AbstractContextManager[None]:
        return nullcontext()

    def write(self, name: str, content: bytes, replacing: Stored | None) -> bool:
        """A write can be refused or fail and yet take effect, so what the file holds decides."""
        for pause in _PAUSES:
            time.sleep(pause)
            try:
                tag = self._put(name, content, replacing)
            except StoreError as error:
                failure = error
            else:
                self._read_back(name, content, tag)
                return True
            try:
                found = self.read(name)
            except StoreError:
                break
            if found != replacing:
                return found is not None and found.content == content
            # With the file unchanged, this is S3's 409: another write was in flight, and may fail.
            if not isinstance(failure.__cause__, AlreadyExistsError | PreconditionError):
                break
        raise failure

    def delete(self, name: str) -> None:
        with self._reaching():
            self._objects.delete(name)

    def _put(self, name: str, content: bytes, replacing: Stored | None) -> str | None:
        with self._reaching():
            return self._objects.put(
                name, content, mode={"e_tag": replacing.tag} if replacing else "create"
            )["e_tag"]

    def _read_back(self, name: str, content: bytes, tag: str | None) -> None:
        try:
            found = self.read(name)
        except StoreError:
            return  # The bucket has acknowledged the write, so it stands.
        # Another tag means that a later write has already replaced this one.
        if found is None or (found.tag == tag and found.content != content):
            raise StoreError(f"{self.location}/{name} read back differently. Try again.")

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (BaseError, OSError, ValueError) as error:
            cause = printable(_cause(str(error))[:300])
            raise StoreError(f"Cannot use the bucket at {self.location}: {cause}") from error


def _cause(report: str) -> str:
    """Pick from obstore's long report the server's own words, or else the system's."""
    summary, _, details = report.partition("\n\nDebug source:")
    if words := re.findall(r"<(?:Code|Message)>([^<]+)", summary):
        return ": ".join(words)
    return ": ".join([summary, *re.findall(r'message: "(.*)"', details)])

"""One request and its answer: the headers, the body within its limits, and the request id."""

import itertools
import re
import secrets
from collections.abc import Awaitable
from dataclasses import dataclass

from starlette.datastructures import URL, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import Message, Receive, Scope, Send

from colicast_data.limits import REQUEST_LIMITS
from colicast_service.runtime.jobs import AbandonedError, BusyError

# The server buffers this much for any connection, so refusing a smaller body would free nothing.
_UNBUDGETED_BYTES = 64 * 1024
_FIT_TO_ECHO = re.compile(rb"[\w.:=-]{1,64}")
_RUN = secrets.token_hex(5).encode()
_SERIAL = itertools.count()


@dataclass
class BodyBudget:
    """The memory that a worker's large bodies may take together."""

    free: int = 3 * int(REQUEST_LIMITS.size)


class Exchange:
    __slots__ = ("_budget", "_held", "_receive", "_send", "headers", "id", "path", "status")

    def __init__(self, scope: Scope, receive: Receive, send: Send, budget: BodyBudget) -> None:
        self._receive, self._send, self._budget, self._held = receive, send, budget, 0
        self.headers: dict[bytes, bytes] = dict(scope["headers"])
        self.path: str = scope["path"].removeprefix(scope["root_path"])
        self.status = 500
        given = self.headers.get(b"x-request-id")
        self.id = (
            given if given and _FIT_TO_ECHO.fullmatch(given) else b"%b-%x" % (_RUN, next(_SERIAL))
        )

    def header(self, name: bytes) -> str:
        return self.headers.get(name, b"").decode("latin-1")

    async def body(self) -> bytes:
        if self.headers.get(b"content-encoding", b"identity") != b"identity":
            raise HTTPException(415, "A compressed body is not read. Send it as it is.")
        declared = int(self.headers.get(b"content-length", 0))
        if declared > REQUEST_LIMITS.size:
            raise REQUEST_LIMITS.exceeded()
        chunks, size = [], 0
        while True:
            message = await self._receive()
            if message["type"] == "http.disconnect":
                raise AbandonedError
            chunks.append(message["body"])
            size += len(message["body"])
            if size > _UNBUDGETED_BYTES:
                # Claiming all at once lets some uploads finish, where all might fail late.
                self._hold(max(size, declared))
            if not message["more_body"]:
                return b"".join(chunks)

    async def departure(self) -> None:
        """Wait until the client has left. Any of the body that is still unread is dropped."""
        while (await self._receive())["type"] != "http.disconnect":
            pass

    def send(self, message: Message) -> Awaitable[None]:
        if message["type"] == "http.response.start":
            self.status = message["status"]
            message["headers"] = [*message["headers"], (b"x-request-id", self.id)]
            if self.status == 307:
                # Behind a proxy, the scheme and host that the router saw are not the client's.
                headers = MutableHeaders(scope=message)
                headers["location"] = str(URL(headers["location"]).replace(scheme="", netloc=""))
        return self._send(message)

    def release(self) -> None:
        self._budget.free += self._held

    def _hold(self, size: int) -> None:
        REQUEST_LIMITS.check(size=size)
        more = size - self._held
        if more > self._budget.free:
            raise BusyError("The service has as many large uploads as it can take. Try again soon.")
        self._budget.free -= more
        self._held += more

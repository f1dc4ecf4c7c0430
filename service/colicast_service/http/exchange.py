"""One request and its answer: the headers, the body within its limits, and the request id."""

import itertools
import re
import secrets
from dataclasses import dataclass

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import Message, Receive, Scope, Send

from colicast_data.limits import REQUEST_LIMITS
from colicast_service.runtime.jobs import BusyError

SMALL_BODY = 512 * 1024
_FIT_TO_ECHO = re.compile(rb"[\w.:=-]{1,64}")
_RUN = secrets.token_hex(5).encode()
_SERIAL = itertools.count()


@dataclass
class BodyBudget:
    """The memory that a worker's large bodies may take together."""

    free: int = 3 * int(REQUEST_LIMITS.size)


class Exchange:
    __slots__ = ("_budget", "_held", "_receive", "_send", "headers", "id", "status")

    def __init__(self, scope: Scope, receive: Receive, send: Send, budget: BodyBudget) -> None:
        self._receive, self._send, self._budget, self._held = receive, send, budget, 0
        self.headers: dict[bytes, bytes] = dict(scope["headers"])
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
        REQUEST_LIMITS.check(size=int(self.headers.get(b"content-length", 0)))
        chunks, size = [], 0
        while True:
            message = await self._receive()
            if message["type"] == "http.disconnect":
                raise ClientDisconnect
            chunks.append(message["body"])
            size += len(message["body"])
            if size > SMALL_BODY:
                self._hold(size)
            if not message["more_body"]:
                return b"".join(chunks)

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self.status = message["status"]
            message["headers"] = [*message["headers"], (b"x-request-id", self.id)]
        await self._send(message)

    def release(self) -> None:
        self._budget.free += self._held

    def _hold(self, size: int) -> None:
        REQUEST_LIMITS.check(size=size)
        # Claiming the declared size at once lets some uploads finish, where all might fail late.
        more = max(size, int(self.headers.get(b"content-length", 0))) - self._held
        if more > self._budget.free:
            raise BusyError("The service has as many large uploads as it can take. Try again soon.")
        self._budget.free -= more
        self._held += more

"""uvicorn's HTTP protocol, with the two limits that it lacks: header size and a client's time."""

import asyncio
import json
from http import HTTPStatus
from typing import cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_HEADER_BYTES = 32 * 1024
PATIENCE_SECONDS = 10
_BYTES_THAT_EARN_A_SECOND = 1024


class _JoinedWrites:
    """Sends a 200's head together with its body, which always follows it in answer to a POST.

    uvicorn writes them apart, and the second system call is an eighth of one horse's time.
    """

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport, self._head = transport, b""
        self.close, self.is_closing = transport.close, transport.is_closing

    def write(self, data: bytes) -> None:
        if not self._head and data.startswith(b"HTTP/1.1 200 "):
            self._head = data
        else:
            self._transport.writelines((self._head, data))
            self._head = b""


class GuardedProtocol(HttpToolsProtocol):
    """A client has ten seconds for its headers. A body, sent or fetched, earns more as it moves.

    One timer a connection counts the seconds down, so a request sets no timer and reads no clock.
    """

    _patience: float = PATIENCE_SECONDS
    _in_body = False
    _header_bytes = 0
    _unsent = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._joined = cast(asyncio.Transport, _JoinedWrites(transport))
        self._timer = self.loop.call_later(1, self._tick)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._in_body:
            self._earn(len(data))
            # Unless `on_body` resets the count, these were trailers, which are headers too.
            is_too_long = self._header_bytes > MAX_HEADER_BYTES
            self._header_bytes += len(data)
        else:
            end = data.find(b"\r\n\r\n")
            self._header_bytes += len(data) if end < 0 else end
            is_too_long = self._header_bytes > MAX_HEADER_BYTES
        if is_too_long:
            self._refuse(431, f"The headers may hold {MAX_HEADER_BYTES // 1024} KiB.")
        else:
            super().data_received(data)

    def on_body(self, body: bytes) -> None:
        self._header_bytes = 0
        super().on_body(body)

    def on_headers_complete(self) -> None:
        self._in_body, self._header_bytes, self._patience = True, 0, PATIENCE_SECONDS
        super().on_headers_complete()
        if self.scope["method"] == "POST":
            self.cycle.transport = self._joined

    def on_message_complete(self) -> None:
        self._in_body, self._patience = False, PATIENCE_SECONDS
        super().on_message_complete()

    def _earn(self, moved: int) -> None:
        self._patience = min(self._patience + moved / _BYTES_THAT_EARN_A_SECOND, PATIENCE_SECONDS)

    def _tick(self) -> None:
        self._timer = self.loop.call_later(1, self._tick)
        unsent = self.transport.get_write_buffer_size()
        self._earn(abs(self._unsent - unsent))
        self._unsent = unsent
        is_working = self.cycle is not None and not self.cycle.response_complete
        is_reading = self._in_body and not self.flow.read_paused
        if unsent or is_reading or not is_working:
            self._patience -= 1
        if self._patience < 0:
            if unsent:
                self.transport.abort()
            else:
                self._refuse(408, f"The request stalled for {PATIENCE_SECONDS} seconds.")

    def _refuse(self, status: int, detail: str) -> None:
        if not self.transport.is_closing():
            body = json.dumps({"detail": detail})
            self.transport.write(
                f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\nconnection: close\r\n"
                f"content-type: application/json\r\n"
                f"content-length: {len(body)}\r\n\r\n{body}".encode()
            )
            self.transport.close()

"""uvicorn's HTTP protocol, with limits on headers and on a client's time, and no upgrades."""

import asyncio
import json
from http import HTTPStatus
from itertools import chain

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_HEADER_BYTES = 32 * 1024
PATIENCE_SECONDS = 10
# A load balancer must be the one to close an idle connection. AWS's does after 60 seconds.
IDLE_SECONDS = 75
_BYTES_THAT_EARN_A_SECOND = 1024


class GuardedProtocol(HttpToolsProtocol):
    """A client has ten seconds for its headers. A body, sent or fetched, earns more as it moves.

    One timer a connection counts the seconds, so a request sets no timer and reads no clock.
    """

    _in_head = _in_body = False
    _patience: float = PATIENCE_SECONDS
    _idle_seconds = _unparsed = _unsent = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._timer = self.loop.call_later(1, self._tick)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._in_body:
            self._earn(len(data))
        self._unparsed += len(data)
        try:
            while data:
                try:
                    self.parser.feed_data(data)
                    break
                except HttpParserUpgrade as offer:
                    data = self._decline_upgrade() + data[offer.args[0] :]
        except HttpParserError:
            self._refuse(400, "This is not a valid HTTP request.")
        # The end of a head and each piece of a body reset the count. Trailers do not.
        if self._unparsed > MAX_HEADER_BYTES:
            self._refuse_headers()

    def on_message_begin(self) -> None:
        self._in_head, self._patience, self._idle_seconds = True, PATIENCE_SECONDS, 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        if len(b"".join(chain([self.url], *self.headers))) > MAX_HEADER_BYTES:
            self._refuse_headers()
            raise HttpParserError
        if not self.parser.should_upgrade():
            self._in_head, self._in_body = False, True
            self._patience, self._unparsed = PATIENCE_SECONDS, 0
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._unparsed = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        if self._in_body:
            self._in_body, self._patience = False, PATIENCE_SECONDS
            super().on_message_complete()

    def on_response_complete(self) -> None:
        if self.pipeline:
            super().on_response_complete()
        else:
            # `_tick` takes the place of the keep-alive timer that uvicorn would set here.
            self.flow.resume_reading()

    def _decline_upgrade(self) -> bytes:
        """Return the head without its offer, for a new parser. httptools skips an offer's body."""
        method, version = self.parser.get_method(), self.parser.get_http_version().encode()
        if method == b"CONNECT":
            raise HttpParserError
        self.parser = HttpRequestParser(self)
        kept = [b"%b: %b\r\n" % header for header in self.headers if header[0] != b"upgrade"]
        return b"%b %b HTTP/%b\r\n%b\r\n" % (method, self.url, version, b"".join(kept))

    def _earn(self, moved: int) -> None:
        self._patience = min(self._patience + moved / _BYTES_THAT_EARN_A_SECOND, PATIENCE_SECONDS)

    def _tick(self) -> None:
        self._timer = self.loop.call_later(1, self._tick)
        unsent = self.transport.get_write_buffer_size()
        self._earn(abs(self._unsent - unsent))
        self._unsent = unsent
        is_working = self.cycle is not None and not self.cycle.response_complete
        is_reading = self._in_body or (self._in_head and not is_working)
        if unsent or (is_reading and not self.flow.read_paused):
            self._patience -= 1
        elif not is_working:
            self._idle_seconds += 1
        if self._idle_seconds > IDLE_SECONDS:
            self.transport.close()
        elif self._patience < 0:
            if unsent:
                self.transport.abort()
            else:
                self._refuse(408, f"The request stalled for {PATIENCE_SECONDS} seconds.")

    def _refuse_headers(self) -> None:
        self._refuse(431, f"The headers may hold {MAX_HEADER_BYTES // 1024} KiB.")

    def _refuse(self, status: int, detail: str) -> None:
        is_answered = self._in_body and self.cycle is not None and self.cycle.response_started
        if not (is_answered or self.transport.is_closing()):
            body = json.dumps({"detail": detail})
            self.transport.write(
                f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\nconnection: close\r\n"
                f"content-type: application/json\r\n"
                f"content-length: {len(body)}\r\n\r\n{body}".encode()
            )
        self.transport.close()

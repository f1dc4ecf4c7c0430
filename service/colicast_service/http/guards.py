"""Keep pages on other sites from using the service through a visitor's browser."""

from functools import lru_cache
from ipaddress import ip_address

from starlette.exceptions import HTTPException

from colicast_data.problems import shown
from colicast_service.http.exchange import Exchange
from colicast_service.runtime.settings import Settings


class Guards:
    def __init__(self, settings: Settings) -> None:
        self._allowed = {name.strip().lower() for name in settings.allowed_hosts.split(",")} - {""}
        self._checks_host = bool(self._allowed) or _is_loopback(settings.host)
        self._is_allowed = lru_cache(maxsize=64)(self._allows)

    def check(self, method: str, exchange: Exchange) -> None:
        headers = exchange.headers
        # A site can point its own name at 127.0.0.1, and so pass for the same origin.
        if self._checks_host and not self._is_allowed(headers.get(b"host", b"localhost")):
            raise HTTPException(
                403,
                f"The Host {shown(exchange.header(b'host'))} is not this service's. "
                "If it should be, add it to --allowed-hosts.",
            )
        if method not in ("GET", "HEAD") and _is_cross_site(headers):
            raise HTTPException(403, "A page on another site may not post to this service.")

    def _allows(self, host: bytes) -> bool:
        text = host.decode("latin-1").lower()
        name = text[1:].partition("]")[0] if text.startswith("[") else text.partition(":")[0]
        return name in self._allowed or name == "0.0.0.0" or _is_loopback(name)


def _is_loopback(name: str) -> bool:
    try:
        return name == "localhost" or ip_address(name).is_loopback
    except ValueError:
        return False


def _is_cross_site(headers: dict[bytes, bytes]) -> bool:
    """Browsers send Sec-Fetch-Site to HTTPS and loopback, and Origin with every post."""
    if site := headers.get(b"sec-fetch-site"):
        return site not in (b"same-origin", b"none")
    origin = headers.get(b"origin")
    return origin is not None and origin.partition(b"://")[2] != headers.get(b"host")

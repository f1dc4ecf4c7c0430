"""Keep pages on other sites from using the service through a visitor's browser."""

from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address

from starlette.exceptions import HTTPException

from colicast_data.problems import shown
from colicast_service.http.exchange import Exchange
from colicast_service.runtime.settings import Settings


class Guards:
    """Starlette's TrustedHostMiddleware cannot allow every IP address, and CORS stops no post."""

    def __init__(self, settings: Settings) -> None:
        self._hosts = {"localhost", *settings.hosts}
        self._origins = {origin.encode() for origin in settings.origins}
        self._checks_host = bool(settings.hosts) or _is_loopback(settings.host)
        self._is_allowed = lru_cache(maxsize=64)(self._allows)

    def check(self, method: str, exchange: Exchange) -> None:
        headers = exchange.headers
        if self._checks_host and not self._is_allowed(headers.get(b"host", b"localhost")):
            raise HTTPException(
                403,
                f"The Host {shown(exchange.header(b'host'))} is not this service's. "
                "If it should be, add it to --allowed-hosts.",
            )
        if (
            _is_cross_site(headers)
            and method not in ("GET", "HEAD")
            and headers.get(b"origin") not in self._origins
        ):
            raise HTTPException(
                403,
                "A page on another site may not post to this service. "
                "If it should, add the site to --allowed-origins.",
            )

    def _allows(self, host: bytes) -> bool:
        """A site can point its own name at this machine, and so pass for the same origin.

        It cannot do that with an IP address, which is how probes and Prometheus reach a pod.
        """
        text = host.decode("latin-1").lower()
        name = text[1:].partition("]")[0] if text.startswith("[") else text.partition(":")[0]
        return name in self._hosts or _address(name) is not None


def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    return address.is_loopback if (address := _address(name)) else name == "localhost"


def _is_cross_site(headers: dict[bytes, bytes]) -> bool:
    """Browsers send Sec-Fetch-Site to HTTPS and loopback, and Origin with every post."""
    if site := headers.get(b"sec-fetch-site"):
        return site not in (b"same-origin", b"none")
    origin = headers.get(b"origin")
    return origin is not None and origin.partition(b"://")[2] != headers.get(b"host")

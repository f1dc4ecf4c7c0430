"""How much one request may hold. The command line has no limits."""

from dataclasses import dataclass
from math import inf

from colicast_data.problems import TooLargeError


@dataclass(frozen=True)
class Limits:
    size: float = inf
    horses: float = inf

    def check(self, *, size: int = 0, horses: int = 0) -> None:
        if size > self.size or horses > self.horses:
            raise self.exceeded()

    def exceeded(self) -> TooLargeError:
        return TooLargeError(
            f"A request may hold {self.size / 2**20:.0f} MiB, also once unpacked, and "
            f"{self.horses:,.0f} horses. Send it in parts, or use the command line, "
            "which has no limit."
        )


UNLIMITED = Limits()
REQUEST_LIMITS = Limits(size=32 * 2**20, horses=200_000)

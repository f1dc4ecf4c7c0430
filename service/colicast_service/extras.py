"""Say how to install an optional library, in place of an import error."""

from collections.abc import Iterator
from contextlib import contextmanager


class MissingExtraError(Exception):
    pass


@contextmanager
def needs_extra(extra: str, what: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{what} needs {error.name}, which comes with the {extra} extra. "
            f'In a clone of Colicast, run: pip install ".[{extra}]"'
        ) from None

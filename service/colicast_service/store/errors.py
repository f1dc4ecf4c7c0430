"""How an operation on the store can fail. Each message says why, and what to do."""


class StoreError(Exception):
    """The store cannot be read or written."""


class DamagedError(StoreError):
    """A version's file, or the pointer, is not as it was written."""


class NoSuchVersionError(LookupError):
    pass


class ConflictError(Exception):
    """The store's state forbids the change."""

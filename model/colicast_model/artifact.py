"""A version as a file: plain data that `joblib.load` opens, and that cannot run code when we do.

The file is a dict of `format`, `checksum`, `card` and `predictor`. The checksum is the SHA-256 of
the file's own bytes, with zeros where the checksum stands, so it covers every bit.
"""

import hashlib
import io
import pickle
import pickletools
from os import PathLike
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from colicast_data.problems import printable
from colicast_model.migrations import from_format_1
from colicast_model.version import Version

FORMAT = 2
MAX_BYTES = 2**20

_VERSION = TypeAdapter(Version)
_BLANK = "0" * 64

# All that pickle needs for dicts, lists, strings and numbers. None of it names or calls anything.
_STRINGS = frozenset({"SHORT_BINUNICODE", "BINUNICODE"})
_REUSES = frozenset({"BINGET", "LONG_BINGET"})
_PLAIN = _STRINGS | {
    *("PROTO", "FRAME", "STOP", "MARK", "NONE", "NEWTRUE", "NEWFALSE"),
    *("BINFLOAT", "BININT", "BININT1", "BININT2", "LONG1"),
    *("EMPTY_LIST", "APPEND", "APPENDS", "EMPTY_DICT", "SETITEM", "SETITEMS"),
}


class ArtifactError(ValueError):
    """The file is not a model that this release can use. The message follows the file's name."""


def dumps(version: Version) -> bytes:
    import joblib

    file = io.BytesIO()
    plain = _VERSION.dump_python(version, mode="json")
    joblib.dump({"format": FORMAT, "checksum": _BLANK, **plain}, file, protocol=4)
    unsigned = file.getvalue()
    return unsigned.replace(_BLANK.encode(), _sha256(unsigned).encode(), 1)


def loads(content: bytes) -> Version:
    document = _plain_data(content)
    if not isinstance(document, dict) or type(document.get("format")) is not int:
        raise ArtifactError("is not a Colicast model: it has no format number")
    if document["format"] > FORMAT:
        raise ArtifactError(
            f"has format {document['format']}, newer than this release's {FORMAT}. Upgrade Colicast"
        )
    if not _is_intact(content, document.get("checksum")):
        raise ArtifactError("is damaged: its checksum does not match")
    try:
        if document["format"] == 1:
            document = from_format_1(document)
        return _VERSION.validate_python(document)
    except (LookupError, TypeError, AttributeError):
        raise ArtifactError("is not a valid model of format 1") from None
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"is not a valid model: {'.'.join(map(str, first['loc']))}: {first['msg']}"
        raise ArtifactError(printable(cause[:300])) from None


def read(path: str | PathLike[str]) -> Version:
    with Path(path).open("rb") as file:
        try:
            return loads(file.read(MAX_BYTES + 1))
        except ArtifactError as error:
            raise ArtifactError(f"{printable(str(path))} {error}.") from None


def _is_intact(content: bytes, checksum: object) -> bool:
    if not isinstance(checksum, str):
        return False
    unsigned = content.replace(checksum.encode(errors="replace"), _BLANK.encode(), 1)
    return checksum == _sha256(unsigned)


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _plain_data(content: bytes) -> object:
    if len(content) > MAX_BYTES:
        raise ArtifactError("is over 1 MiB, far larger than any model")
    if not content.startswith(pickle.PROTO):
        raise ArtifactError("is not a Colicast model: it is not an uncompressed joblib file")
    try:
        if refused := _first_refused_instruction(content):
            raise ArtifactError(
                f"holds a Python object ({refused}), or is damaged. Only plain data is opened"
            )
        return _NoImports(io.BytesIO(content)).load()
    except ArtifactError:
        raise
    except Exception as error:  # pickle documents no bound on what damaged input raises
        raise ArtifactError(f"is cut short or damaged: {printable(str(error)[:100])}") from None


def _first_refused_instruction(content: bytes) -> str | None:
    """Scan the pickle without running it.

    Only strings may be reused: lists that repeat one another let a tiny file stand for gigabytes.
    """
    is_string: list[bool] = []
    previous = ""
    for opcode, argument, _ in pickletools.genops(content):
        name = opcode.name
        if name == "MEMOIZE":
            is_string.append(previous in _STRINGS)
        elif name not in _PLAIN and not (name in _REUSES and is_string[int(argument or 0)]):
            return name
        previous = name
    return None


class _NoImports(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> object:
        raise pickle.UnpicklingError(f"it names {module}.{name}")

"""A typed Arrow column, from Parquet or a data frame, as a person would have typed it."""

import pyarrow as pa
import pyarrow.compute as pc

from colicast_data.formats.columns import text_of
from colicast_data.formats.grid import bytes_of


def as_text(column: pa.Array) -> pa.StringArray:
    """Give any column some text, since one that is never used must not refuse the file."""
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    try:
        text = _cast(column)
        text.validate(full=True)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        text = pa.array(map(_cell_text, column), pa.string())
    return text.fill_null("")


def _cast(column: pa.Array) -> pa.StringArray:
    if isinstance(column.type, pa.BaseExtensionType):
        raise pa.ArrowNotImplementedError  # Arrow would cast a UUID's bytes, and not its digits.
    if pa.types.is_duration(column.type):  # Arrow would write its ticks, with no unit.
        seconds = column.cast(pa.duration("s"), safe=False).cast(pa.int64()).cast(pa.string())
        return pc.binary_join_element_wise(seconds, "s", " ")
    text = column.cast(pa.string())
    if pa.types.is_timestamp(column.type) or pa.types.is_time(column.type):
        return pc.replace_substring_regex(text, r"\.0+($|[Z+-])", r"\1")
    if pa.types.is_float64(column.type) and b"e" in bytes(bytes_of(text)):
        # pandas stores case numbers as floats if one is missing, and Arrow writes 1.2e+15.
        is_whole = pc.and_(pc.equal(pc.floor(column), column), pc.less(pc.abs(column), 2.0**63))
        whole = pc.if_else(is_whole, column, None).cast(pa.int64(), safe=False)
        return pc.coalesce(whole.cast(pa.string()), text)
    return text


def _cell_text(cell: pa.Scalar) -> str:
    try:
        value = cell.as_py()
    except (ValueError, OverflowError, LookupError):  # A year past 9999, or text that is not UTF-8
        return "#VALUE!"
    return value.hex() if isinstance(value, bytes) else text_of(value)

"""Types that pydantic can write to an artifact as plain data, and check on the way back."""

from typing import Annotated

import numpy as np
from pydantic import GetCoreSchemaHandler, GetPydanticSchema
from pydantic_core import CoreSchema, core_schema

from colicast_data.arrays import Floats
from colicast_data.codebook.additions import Additions
from colicast_data.codebook.codebook import Codebook
from colicast_data.colic.findings import COLIC

# The bound keeps every product that scoring forms finite.
_NUMBER = core_schema.float_schema(ge=-1e30, le=1e30, allow_inf_nan=False)


def _stored_as(item: CoreSchema) -> GetPydanticSchema:
    schema = core_schema.no_info_after_validator_function(
        lambda items: np.array(items, dtype=np.float64),
        core_schema.list_schema(item),
        serialization=core_schema.plain_serializer_function_ser_schema(np.ndarray.tolist),
    )
    return GetPydanticSchema(lambda _type, _handler: schema)


Vector = Annotated[Floats, _stored_as(_NUMBER)]
Matrix = Annotated[Floats, _stored_as(core_schema.list_schema(_NUMBER))]


def _as_additions(_type: object, handler: GetCoreSchemaHandler) -> CoreSchema:
    additions = handler.generate_schema(Additions)
    return core_schema.no_info_after_validator_function(
        COLIC.with_additions,
        additions,
        serialization=core_schema.plain_serializer_function_ser_schema(
            lambda codebook: codebook.additions, return_schema=additions
        ),
    )


StoredCodebook = Annotated[Codebook, GetPydanticSchema(_as_additions)]
"""Only what the clinic added is stored, so a version gains the spellings of later releases."""

"""Array types that pydantic can write to an artifact as lists, and check on the way back."""

from typing import Annotated

import numpy as np
from pydantic import GetPydanticSchema
from pydantic_core import CoreSchema, core_schema

from colicast_data.arrays import Floats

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

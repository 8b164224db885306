"""The base of every settings class, and validation with one-line errors."""

import json
import re
from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, ValidationInfo, field_validator

from tictac.core.errors import InputError

T = TypeVar("T")

LARGEST = 1e30  # sums of such numbers stay finite, even in float32
Number = Annotated[float, Field(ge=-LARGEST, le=LARGEST)]
Amount = Annotated[float, Field(ge=0, le=LARGEST)]
MAX_SEEDS = 100_000


class Settings(BaseModel):
    """Converts what YAML leaves as text (such as 1e-4) and rejects unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @field_validator("*", mode="before")
    @classmethod
    def _refuse_misreadings(cls, value: object, info: ValidationInfo) -> object:
        # pydantic would read `epochs: yes` as 1.
        if isinstance(value, bool) and cls.model_fields[str(info.field_name)].annotation is not bool:
            raise ValueError("should not be true or false")
        # What `-S` makes of [0,05, 0,95].
        if isinstance(value, list) and any(isinstance(item, str) and re.fullmatch(r"0\d+", item) for item in value):
            raise ValueError("some of these commas look like decimal marks; write 0.05 for 0,05")
        return value


def validate(name: str, value: object, kind: type[T]) -> T:
    """Convert the setting `name` to `kind`, or name the key, the value and what is allowed."""
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as failure:
        error = failure.errors()[0]
        key = ".".join([name, *map(str, error["loc"])])
        if error["type"] == "missing":
            raise InputError(f"{key} is missing") from None
        reason = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
        if error["type"] == "less_than_equal":  # pydantic would spell out every digit of a large limit
            reason = f"should be less than or equal to {error['ctx']['le']:,.13g}"
        if error["type"] == "extra_forbidden":
            reason = "unknown key"
            if len(error["loc"]) == 1 and isinstance(kind, type) and issubclass(kind, Settings):
                reason += f"; the keys are {', '.join(kind.model_fields)}"
        raise InputError(f"{key} = {json.dumps(error['input'], default=str)}: {reason}") from None

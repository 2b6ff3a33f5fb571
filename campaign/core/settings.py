"""The base of every group of settings that a config can hold."""

from collections import Counter
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

Count = Annotated[int, Field(ge=1, le=10**9)]
Share = Annotated[float, Field(ge=0, le=1)]
Amount = Annotated[float, Field(ge=0, le=10**12)]
Positive = Annotated[float, Field(gt=0, le=10**12)]
type OneOrMore[Item] = Annotated[
    list[Item], BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])
]
"""A list, which may be written as its only item."""


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _read(cls, given: Any) -> Any:
        given = cls.expand(given)
        if not isinstance(given, dict):
            return given
        return {k: v for k, v in given.items() if k not in cls.model_fields or not _is_blank(v)}

    @classmethod
    def expand(cls, given: Any) -> Any:
        """Spell out any shorthand. A key left blank afterwards takes its default."""
        return given

    @classmethod
    def split_parameters(cls, given: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """This group's own keys, and the rest, which are for the function that it names."""
        own = {key: value for key, value in given.items() if key in cls.model_fields}
        nested = own.pop("parameters", None)
        rest = {key: value for key, value in given.items() if key not in cls.model_fields}
        return own, {**(nested if isinstance(nested, dict) else {}), **rest}


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value)


def refuse_repeats(what: str, names: list[str]) -> None:
    for name, count in Counter(name.casefold() for name in names).items():
        if count > 1:
            raise ValueError(f"{count} {what} are named `{name}`. Give each its own `name`.")

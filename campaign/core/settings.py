"""The base of every group of settings that a config can hold."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    WrapValidator,
    model_validator,
)

from campaign.core.plugins import Resolved, UserFunction, distinct_functions

Count = Annotated[int, Field(ge=1, le=10**9)]
Share = Annotated[float, Field(ge=0, le=1)]
Amount = Annotated[float, Field(ge=0, le=10**12)]
Positive = Annotated[float, Field(gt=0, le=10**12)]
type OneOrMore[Item] = Annotated[
    list[Item], BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])
]
"""A list, which may be written as its only item."""


def _keep_resolved(given: object, as_text: Callable[[object], str]) -> str:
    return given if isinstance(given, Resolved) else as_text(given)


Name = Annotated[str, WrapValidator(_keep_resolved), PlainSerializer(str, return_type=str)]
"""Text that keeps its function if it is `Resolved`, and is written out as the plain name."""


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


def user_functions(*settings: Settings) -> list[UserFunction]:
    """The user's own functions that these settings name, at any depth."""
    return distinct_functions(_functions_in(settings))


def _functions_in(value: object) -> Iterator[UserFunction]:
    if isinstance(value, Resolved):
        yield from value.user_functions
    elif isinstance(value, dict):
        yield from _functions_in(list(value.values()))
    elif isinstance(value, BaseModel | list | tuple):  # a model yields (key, value) pairs
        for item in value:
            yield from _functions_in(item)


def refuse_repeats(what: str, names: list[str]) -> None:
    for name, count in Counter(name.casefold() for name in names).items():
        if count > 1:
            raise ValueError(f"{count} {what} are named `{name}`. Give each its own `name`.")

"""The studies that a track asks for, validated from the registry."""

from functools import lru_cache
from typing import Annotated, Any

from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler, create_model
from pydantic_core import CoreSchema, core_schema

from campaign.core.settings import Settings
from campaign.studies.registry import BUILT_IN, registered
from campaign.studies.study import Study


class _Shorthands(Settings):
    """The short ways of writing `studies`."""

    @classmethod
    def expand(cls, given: Any) -> Any:
        """A study that is only named runs with its defaults."""
        if isinstance(given, list):
            if not all(isinstance(name, str) for name in given):
                raise ValueError("a list of studies holds only their names. Write the names.")
            return {name: {} for name in given}
        if not isinstance(given, dict):
            return given
        switch: dict[str, object] = {"": {}, "true": {}, "false": None}
        return {name: switch.get(str(value).lower(), value) for name, value in given.items()}


def written_form() -> type[Settings]:
    """`studies` as a config writes it: an optional key for each study that is registered now."""
    return _form(tuple(registered().items()))


@lru_cache(maxsize=1)
def _form(entries: tuple[tuple[str, type[Study]], ...]) -> type[Settings]:
    keys: dict[str, Any] = {name: (kind | None, None) for name, kind in entries}
    form: type[Settings] = create_model("Studies", __base__=_Shorthands, **keys)
    form.model_rebuild()
    return form


def default_studies() -> dict[str, Study]:
    return _validated([name for name, kind in BUILT_IN.items() if kind.by_default])


def _validated(given: object) -> dict[str, Study]:
    return {name: study for name, study in written_form().model_validate(given) if study}


def _dumped(studies: dict[str, Study], info: core_schema.SerializationInfo) -> dict[str, object]:
    asked = {name: study.model_dump(mode=info.mode) for name, study in studies.items()}
    return dict.fromkeys(BUILT_IN) | asked


class _FromRegistry:
    """Has pydantic ask the registry each time, as plugins may load after a model is built."""

    def __get_pydantic_core_schema__(self, _: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        dump = core_schema.plain_serializer_function_ser_schema(_dumped, info_arg=True)
        return core_schema.no_info_plain_validator_function(_validated, serialization=dump)

    def __get_pydantic_json_schema__(self, _: CoreSchema, handler: GetJsonSchemaHandler) -> Any:
        # Wrapped, so that pydantic gives the form an entry of its own in `$defs`.
        return handler(core_schema.definitions_schema(written_form().__pydantic_core_schema__, []))


Studies = Annotated[dict[str, Study], _FromRegistry()]
"""By name, in the registry's order. Each carries its own code, so workers need no registry."""

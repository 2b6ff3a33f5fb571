"""Functions that a config chooses by name, with their keyword parameters as its settings."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError

from campaign.core.plugins import (
    Resolved,
    UserFunction,
    check_function,
    check_name,
    function_name,
    name_taken,
    plain_spelling,
)
from campaign.core.problems import quoted, suggestion

_CHECKS = ConfigDict(allow_inf_nan=False)


class Registry[Result]:
    """A function's first parameter is its input. Its docstring is its entry in the reference."""

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.functions: dict[str, Callable[..., Result]] = {}
        self.built_in: dict[str, Callable[..., Result]] = {}

    def __call__[Function: Callable[..., Any]](self, name: str) -> Callable[[Function], Function]:
        """A plugin's name may be registered again, as a notebook's cell may be run again."""
        self._check_name(name)

        def register(function: Function) -> Function:
            self.functions[name] = function
            return function

        return register

    def seal(self) -> None:
        """What is registered so far is built in. All that follows is a plugin's."""
        self.built_in = dict(self.functions)

    def user_functions(self) -> list[UserFunction]:
        return [each for name in self.functions for each in self.resolve(name).user_functions]

    def resolve(self, given: object) -> Resolved[Callable[..., Result]]:
        """From a registered name, or from a function, which is not registered by this.

        A name that is already resolved keeps its function. Raises ValueError with a remedy.
        """
        if isinstance(given, Resolved):
            return given
        function: Callable[..., Result]
        if callable(given):
            name, function = function_name(given), given
            check_function(self.kind, function)
            self._check_name(name)
        elif (name := str(given)) in self.functions:
            function = self.functions[name]
        else:
            advice = suggestion(name, self.functions)
            raise ValueError(f"{quoted(name)} is no {self.kind}. {advice}")
        own = UserFunction(self.kind, name, function)
        return Resolved.of(name, function, [] if self.built_in.get(name) == function else [own])

    def parameters(self, name: str) -> dict[str, inspect.Parameter]:
        signature = inspect.signature(self.resolve(name).meaning, eval_str=True)
        return dict(list(signature.parameters.items())[1:])

    def checked(
        self, name: str, given: Mapping[str, object], other_keys: Iterable[str] = ()
    ) -> dict[str, object]:
        """The values converted to their annotated types. Raises ValueError with a remedy."""
        known, values = self.parameters(name), {}
        for key, value in given.items():
            if key not in known:
                advice = suggestion(key, [*known, *other_keys])
                raise ValueError(f"the {self.kind} `{name}` has no setting {quoted(key)}. {advice}")
            hint = known[key].annotation
            hint = type(known[key].default) if hint is inspect.Parameter.empty else hint
            try:
                values[key] = TypeAdapter(hint, config=_CHECKS).validate_python(value)
            except ValidationError as error:
                advice = error.errors()[0]["msg"].removeprefix("Value error, ")
                raise ValueError(f"`{key}` does not fit. {advice}.") from None
        for key, parameter in known.items():
            if parameter.default is inspect.Parameter.empty and key not in values:
                raise ValueError(f"the {self.kind} `{name}` needs `{key}`. Add it.")
        return values

    def _check_name(self, name: str) -> None:
        check_name(self.kind, name)
        for taken in self.built_in:
            if plain_spelling(taken) == plain_spelling(name):
                raise name_taken(self.kind, name, taken)

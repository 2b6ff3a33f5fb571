"""The hash of a user's function, which may have no file of its own."""

import hashlib
import inspect
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType

from pydantic import BaseModel


def function_sha256(function: object) -> str:
    """Of its source, with the constants and the functions of its own module that it refers to."""
    return hashlib.sha256(ascii(list(_parts(function, set()))).encode()).hexdigest()


def _parts(function: object, seen: set[object]) -> Iterator[str]:
    if isinstance(function, partial):
        yield from _parts(function.func, seen)
        yield from map(_constant, (function.args, function.keywords))
    elif inspect.ismethod(function):
        yield from _parts(function.__func__, seen)
        yield _constant(getattr(function.__self__, "__dict__", None))
    elif isinstance(function, FunctionType):
        yield from _function_parts(function, seen)
    elif isinstance(function, type) and issubclass(function, BaseModel):
        # A study. pydantic adds to its `__dict__` on first use, which must not change the hash.
        yield function.__qualname__
        yield from (f"{k} = {_constant(f.default)}" for k, f in function.model_fields.items())
        for name, member in vars(function).items():
            if isinstance(member, FunctionType) and not name.startswith("__"):
                yield from _function_parts(member, seen)
    else:  # a class, or an object that can be called
        owner = function if isinstance(function, type) else type(function)
        yield owner.__qualname__
        yield _constant(dict(getattr(function, "__dict__", {})))
        for member in (*vars(owner).values(), getattr(function, "__wrapped__", None)):
            if isinstance(member, FunctionType):
                yield from _function_parts(member, seen)


def _function_parts(function: FunctionType, seen: set[object]) -> Iterator[str]:
    try:
        yield inspect.getsource(function)
    except OSError, TypeError:  # typed at a prompt, or made by `exec`
        yield _constant(function.__code__)
    yield from map(_constant, (function.__defaults__, function.__kwdefaults__))
    used = [function.__globals__.get(name) for name in _names(function.__code__)]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # a variable that has no value yet
            used.append(cell.cell_contents)
    for value in used:
        if not isinstance(value, FunctionType | type):
            yield _constant(value)
        elif value.__module__ == function.__module__ and value not in seen:
            seen.add(value)
            yield from _parts(value, seen)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)


def _constant(value: object, depth: int = 5) -> str:
    """Other objects give nothing, as their `repr` may hold an address that differs in each run."""
    if isinstance(value, str | bytes | int | float):
        return repr(value)
    if isinstance(value, CodeType):
        return _constant((value.co_code, value.co_names, value.co_consts))
    if isinstance(value, dict):
        return _constant([item for item in value.items() if item[0] != "__module__"], depth)
    if depth and isinstance(value, tuple | list | set | frozenset):
        items = [_constant(item, depth - 1) for item in value]
        return f"({', '.join(items if isinstance(value, tuple | list) else sorted(items))})"
    return ""

"""pydantic's errors in plain words, each with its line and a suggestion."""

import re
from collections.abc import Iterator
from typing import get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from campaign.config.document import Document, Location
from campaign.config.studies import written_form
from campaign.core.problems import Problem, quoted, suggestion
from campaign.studies.study import Study

_EXPECTED = {
    "int": "a whole number",
    "float": "a number, with a point for decimals and no unit",
    "decimal": "a number, with no `%`",
    "finite": "a finite number",
    "bool": "true or false",
    "string": "text",
    "list": "a list",
    "dict": "keys with values, as in `{key: value}`",
    "model": "keys with values, as in `{key: value}`",
}


def explain(error: ValidationError, root: type[BaseModel], document: Document) -> list[Problem]:
    details = error.errors(include_url=False)
    problems = [document.problem(_location(each), *_words(each, root)) for each in details]
    # A misspelt key also shows as a missing one, which would only mislead.
    suggested = {p.remedy for p in problems}
    kept = [
        problem
        for problem, each in zip(problems, details, strict=True)
        if each["type"] != "missing" or f"Did you mean `{each['loc'][-1]}`?" not in suggested
    ]
    return sorted(kept, key=lambda problem: list(problem.lines))


def _location(error: ErrorDetails) -> Location:
    return tuple(step for step in error["loc"] if step != "[key]")


def _words(error: ErrorDetails, root: type[BaseModel]) -> tuple[str, str]:
    kind, given, context = error["type"], error["input"], error.get("ctx", {})
    shown = {"dict": "a mapping", "list": "a list"}.get(type(given).__name__) or quoted(given)
    if kind == "extra_forbidden":
        key = str(error["loc"][-1])
        return f"unknown key {quoted(key)}", _key_advice(key, error["loc"][:-1], root)
    if kind == "missing":
        return "this key is required", "Add it."
    if kind == "value_error":
        cause, _, remedy = str(context["error"]).partition(". ")
        return cause.rstrip("."), remedy
    if kind in ("literal_error", "enum"):
        return f"{shown} is not a choice", suggestion(
            str(given), re.findall("'(.*?)'", error["msg"])
        )
    if kind == "too_short":
        return "the list is empty", "Add an item, or remove the key."
    if re.search(r"_(type|parsing|from_float|number)$", kind):
        return (
            f"{shown} does not fit",
            f"Write {_EXPECTED.get(kind.split('_')[0], 'another value')}.",
        )
    return f"{shown} does not fit", re.sub(r"^\w+( input)? should", "It should", error["msg"]) + "."


def _key_advice(key: str, location: Location, root: type[BaseModel]) -> str:
    model = root
    for step in location:
        if isinstance(step, str) and step in model.model_fields:
            model = next(_models_in(model.model_fields[step].annotation), model)
    if ":" in key:
        return "Put a space after the colon."
    if near := suggestion(key, model.model_fields, otherwise=""):
        return near
    homes = [path for path, known in _all_keys(root, "") if known == key]
    if homes:
        return f"It belongs {' or '.join(f'under `{h}`' if h else 'at the top' for h in homes)}."
    return suggestion(key, model.model_fields)


def _models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if annotation is Study:  # stands for whichever are registered
        yield written_form()
    elif isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)


def _all_keys(model: type[BaseModel], path: str) -> Iterator[tuple[str, str]]:
    for key, field in model.model_fields.items():
        yield path, key
        for inner in _models_in(field.annotation):
            yield from _all_keys(inner, f"{path}.{key}".lstrip("."))

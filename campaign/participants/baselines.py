"""The settings of baseline runs, and the named runs that a grid of them stands for."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from campaign.core.problems import quoted, suggestion
from campaign.core.runs import RunMetadata
from campaign.core.settings import Count, OneOrMore, Settings, Share, refuse_repeats
from campaign.participants.tokens import ENGLISH, NONE, Analyzer, stemmers
from campaign.participants.weighting import SMART_LETTERS

MAX_BASELINES = 1000
QUERY_FIELDS = ("title", "description", "narrative")

_PARAMETERS = {"bm25": ("k1", "b"), "dirichlet": ("mu",)}
_FOR_ANY_MODEL = ("query", "stopwords", "stemmer", "length")
_TRIPLE = "".join(f"[{letters}]" for letters in SMART_LETTERS)

type Axis[Item] = Annotated[OneOrMore[Item], Field(min_length=1)]
"""One value, or several to try in turn."""


def _model(written: str) -> str:
    name = written.lower()
    if name in _PARAMETERS or re.fullmatch(rf"{_TRIPLE}\.{_TRIPLE}", name):
        return name
    places = ", then ".join("/".join(letters) for letters in SMART_LETTERS)
    choices = (
        f"Write {', '.join(_PARAMETERS)}, or a SMART weighting such as lnc.ltc: "
        f"on each side of the point, {places}."
    )
    raise ValueError(f"{quoted(written)} is not a model. {suggestion(name, _PARAMETERS, choices)}")


def _query(written: str) -> str:
    fields = [field.strip() for field in written.lower().split("+")]
    for field in fields:
        if field not in QUERY_FIELDS:
            advice = suggestion(field, QUERY_FIELDS)
            raise ValueError(f"{quoted(field)} is not a topic field. {advice} Join them with `+`.")
    return "+".join(field for field in QUERY_FIELDS if field in fields)


def _stopwords(written: str) -> str:
    words = sorted(set(written.lower().split()))
    if len(written.split()) < 2 and words not in ([ENGLISH], [NONE]):
        remedy = f"Write `{ENGLISH}`, `{NONE}`, or the words with spaces between, as in `le la de`."
        raise ValueError(f"{quoted(written)} is not a stop list. {remedy}")
    return " ".join(words)


def _stemmer(written: str) -> str:
    if (name := written.lower()) not in stemmers():
        raise ValueError(f"{quoted(written)} is not a stemmer. {suggestion(name, stemmers())}")
    return name


def _word(written: str) -> str:
    if not re.fullmatch(r"\S{1,100}", written) or not written.isprintable():
        raise ValueError("it stands where a run's tag would. Write one word of up to 100 letters.")
    return written


@dataclass(frozen=True)
class Baseline:
    """The settings of one retrieval run."""

    metadata: RunMetadata
    model: str
    parameters: tuple[float, ...]
    """The model's own: k1 and b, or mu."""
    query: str
    analyzer: Analyzer
    length: int


class BaselineGrid(Settings):
    """One run for each combination of the values."""

    model: Axis[Annotated[str, AfterValidator(_model)]]
    k1: Axis[Annotated[float, Field(ge=0, le=1000)]] = Field([1.2])
    b: Axis[Share] = Field([0.75])
    mu: Axis[Annotated[float, Field(ge=0.001, le=10**9)]] = Field([1500.0])
    query: Axis[Annotated[str, AfterValidator(_query)]] = Field(["title"])
    stopwords: Axis[Annotated[str, AfterValidator(_stopwords)]] = Field([ENGLISH])
    stemmer: Axis[Annotated[str, AfterValidator(_stemmer)]] = Field([ENGLISH])
    length: Axis[Count] = Field([1000])
    name: Annotated[str, AfterValidator(_word)] | None = None
    group: str | None = None
    type: str = "baseline"
    pooled: bool | None = None

    @classmethod
    def expand(cls, given: Any) -> Any:
        return {"model": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _parameters_apply(self) -> Self:
        for model, parameters in _PARAMETERS.items():
            for key in parameters:
                if model not in self.model and not self._is_default(key, getattr(self, key)):
                    raise ValueError(f"`{key}` is a setting of {model}. Remove it, or add {model}.")
        return self

    @property
    def size(self) -> int:
        return sum(math.prod(map(len, self._axes(model).values())) for model in self.model)

    def runs(self) -> Iterator[Baseline]:
        for model in self.model:
            axes = self._axes(model)
            # Runs of one model share what they find, so they are left out together.
            group = self.group or (model if model in _PARAMETERS else "smart")
            for values in product(*axes.values()):
                chosen = dict(zip(axes, values, strict=True))
                yield Baseline(
                    RunMetadata(self._run_name(model, chosen), group, self.type, self.pooled),
                    model,
                    tuple(chosen[key] for key in _PARAMETERS.get(model, ())),
                    chosen["query"],
                    Analyzer(chosen["stopwords"], chosen["stemmer"]),
                    chosen["length"],
                )

    def _axes(self, model: str) -> dict[str, list[Any]]:
        return {key: getattr(self, key) for key in (*_PARAMETERS.get(model, ()), *_FOR_ANY_MODEL)}

    def _run_name(self, model: str, chosen: dict[str, Any]) -> str:
        """The model and whatever is not a default, or else `name` and whatever varies."""
        if self.name is None:
            start, shown = [model], [k for k in chosen if not self._is_default(k, [chosen[k]])]
        else:
            start = [self.name, model] if len(self.model) > 1 else [self.name]
            shown = [key for key in chosen if len(getattr(self, key)) > 1]
        return "-".join([*start, *(_label(key, chosen[key]) for key in shown)])

    @classmethod
    def _is_default(cls, key: str, values: list[Any]) -> bool:
        return bool(values == cls.model_fields[key].default)


def _label(key: str, value: Any) -> str:
    match key:
        case "query":
            return "".join(field[0] for field in value.split("+"))
        case "stopwords":
            return {NONE: "nostop", ENGLISH: "stop"}.get(value, f"stop{len(value.split())}")
        case "stemmer":
            return {NONE: "nostem", ENGLISH: "stem"}.get(value, str(value))
        case _:
            return {"k1": "k", "length": "top"}.get(key, key) + f"{value:.12g}"


def baseline_runs(grids: Sequence[BaselineGrid]) -> list[Baseline]:
    """A run that two grids have in common counts once."""
    return list(dict.fromkeys(run for grid in grids for run in grid.runs()))


def check_grids(grids: list[BaselineGrid]) -> list[BaselineGrid]:
    if (size := sum(grid.size for grid in grids)) > MAX_BASELINES:
        cause = f"the settings make {size:,} runs, over the limit of {MAX_BASELINES:,}"
        raise ValueError(f"{cause}. List fewer values.")
    refuse_repeats("baselines", [run.metadata.name for run in baseline_runs(grids)])
    return grids

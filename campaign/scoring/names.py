"""Measures from their names, in trec_eval's spelling or ir_measures'."""

import ast
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

import campaign.scoring.measures  # noqa: F401 (fills the registry)
from campaign.core.arrays import Floats
from campaign.core.plugins import Resolved, distinct_functions
from campaign.core.problems import quoted, suggestion
from campaign.scoring.parameters import PARAMETERS
from campaign.scoring.registry import DEFINITIONS, Definition, Measure, seal_measures, unregistered

NameOrFormula = str | Callable[..., Floats]

_OFFICIAL = "num_q num_ret num_rel num_rel_ret map gm_map Rprec bpref recip_rank iprec_at_recall P"
_SET = "set_P set_relative_P set_recall set_map set_F"
SETS = {
    "official": _OFFICIAL.split(),
    "set": f"num_q num_ret num_rel num_rel_ret utility {_SET}".split(),
    "all_trec": (
        f"{_OFFICIAL} recall infAP gm_bpref Rprec_mult utility 11pt_avg ndcg ndcg_cut map_cut "
        f"relative_P success {_SET} num_nonrel_judged_ret rbp rbp_resid unj"
    ).split(),
}
"""trec_eval's sets of measures, in the order that it prints them."""
DEFAULT_MEASURES = ("map", "bpref", "P@10", "nDCG@10")
NOT_OFFERED = ("G", "binG", "Rndcg", "ndcg_rel", "relstring")

_LONGEST_NAME = 300
_CALL = re.compile(r"(?P<name>[\w-]+)(?:\((?P<arguments>.*)\))?(?:@(?P<at>[\d.]+))?")
_PRIME = re.compile(r"[′'](?=@|\(|$)")

seal_measures(also_reserved=SETS)


class MeasureError(ValueError):
    """A name that is no measure. The text gives the remedy."""


def parse_measures(measures: Iterable[NameOrFormula]) -> list[Measure]:
    """In order, and each name once."""
    resolved = list(map(resolve_measure, measures))
    distinct_functions(function for each in resolved for function in each.user_functions)
    return list({measure.name: measure for each in resolved for measure in each.meaning}.values())


def parse_measure(given: NameOrFormula) -> list[Measure]:
    """`P.5,10` and `all_trec` give several."""
    return list(resolve_measure(given).meaning)


def resolve_measure(given: NameOrFormula) -> Resolved[list[Measure]]:
    """The name as written, with its measures. A name that is already resolved keeps them."""
    if isinstance(given, Resolved):
        return given
    if isinstance(given, str):
        name, measures = given, list(map(_with_target, _named(given)))
    else:
        definition = unregistered(given)
        name, measures = definition.name, [Measure(definition.name, definition)]
    used = [*measures, *(measure.target for measure in measures if measure.target)]
    return Resolved.of(name, measures, (f for each in used for f in each.definition.user_functions))


def _with_target(measure: Measure) -> Measure:
    if measure.definition.estimates is None:
        return measure
    (target,) = _named(measure.definition.estimates)
    return replace(measure, target=target)


def _named(text: str) -> list[Measure]:
    text = text.strip()
    if text in SETS:
        return parse_measures(SETS[text])
    if len(text) > _LONGEST_NAME:
        raise MeasureError(f"{quoted(text)} is too long to be a measure's name.")
    bare, primes = _PRIME.subn("", text, count=1)
    found = _called(bare) or _dotted(bare)
    if not found:
        raise MeasureError(f"{quoted(text)} is not a measure. {_advice(bare)}")
    if primes:
        found = [replace(m, name=f"{m.name}'", condensed=True, trec_name=None) for m in found]
    if found[0].condensed and found[0].definition.modelled:
        raise MeasureError(f"{quoted(text)} would delete the pairs that it estimates. Choose one.")
    return [replace(found[0], name=text)] if len(found) == 1 else found


def estimated_by(measure: Measure) -> Measure:
    """The measure that an estimator estimates; any other measure stands for itself."""
    if (target := measure.target) is None:
        return measure
    cutoff = measure.cutoff if "@" in measure.name or "cutoff" in measure.name else None
    arguments = {k: v for k, v in measure.arguments.items() if k in target.definition.parameters}
    name = f"{target.definition.name}@{cutoff}" if cutoff else target.definition.name
    return replace(
        target, name=name, cutoff=cutoff, threshold=measure.threshold, arguments=arguments
    )


def _lookup(name: str) -> tuple[Definition, Mapping[str, object]] | None:
    """An exact spelling first, as `rbp` and `RBP` differ; then in any case."""
    known = {
        spelling: (definition, implied)
        for definition in DEFINITIONS
        for spelling, implied in {definition.name: {}, **definition.aliases}.items()
    }
    folded = {spelling.lower(): entry for spelling, entry in reversed(known.items())}
    return known.get(name) or folded.get(name.lower())


def _called(text: str) -> list[Measure]:
    """`AP`, `P@10`, `P(rel=2)@10`."""
    match = _CALL.fullmatch(text)
    if not match or not (entry := _lookup(match["name"])):
        return []
    definition, implied = entry
    arguments = {**implied, **_keywords(text, match["arguments"] or "")}
    if match["at"]:
        arguments[definition.at or "cutoff"] = match["at"]
    if definition.needs_at and definition.at not in arguments:
        if text == definition.series:
            return []
        example = f"{text}@{definition.defaults[1]:g}"
        raise MeasureError(f"{quoted(text)} needs a {definition.at}, as in {quoted(example)}.")
    measure = _build(text, definition, arguments)
    return [replace(measure, trec_name=text) if text == definition.name else measure]


def _dotted(text: str) -> list[Measure]:
    """`P`, `P.5,10`, `ndcg_cut_10`, `set_F.4`."""
    for definition in DEFINITIONS:
        series, at = definition.series, definition.at or ""
        if series and (match := re.fullmatch(rf"(?i:{series})(?:[._]([\d.,]+))?", text)):
            values = match[1].split(",") if match[1] else map(str, definition.defaults)
            if at == "cutoff":  # trec_eval reads `23.4` as 23
                values = (value.partition(".")[0] for value in values)
            return [_in_series(text, definition, value) for value in values]
    for definition in DEFINITIONS:
        match = re.fullmatch(rf"{re.escape(definition.name)}[._]((?:p=|[\d.-]).*)", text)
        if match and definition.dotted:
            measure = _build(text, definition, definition.dotted(match[1]))
            return [replace(measure, trec_name=f"{definition.name}_{match[1]}")]
    return []


def _in_series(text: str, definition: Definition, value: str) -> Measure:
    measure = _build(text, definition, {definition.at or "": value})
    number = measure.cutoff or f"{measure.arguments[definition.at or '']:.2f}"
    if float(number) != float(value):
        number = value
    name = f"{definition.series}_{number}"
    return replace(measure, name=name, trec_name=name)


def _keywords(text: str, arguments: str) -> dict[str, object]:
    try:
        call = ast.parse(f"f({arguments})", mode="eval").body
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and not call.args:
            return {str(word.arg): ast.literal_eval(word.value) for word in call.keywords}
    except SyntaxError, ValueError, TypeError, MemoryError, RecursionError:
        pass
    raise MeasureError(f"{quoted(text)} has unreadable parameters. Write them as in `P(rel=2)@10`.")


def _build(text: str, definition: Definition, given: Mapping[str, object]) -> Measure:
    allowed = {"judged_only", *definition.parameters, *filter(None, [definition.at])}
    if "gains" not in allowed:
        allowed.add("rel")
    values = {}
    for key, value in given.items():
        if key not in allowed:
            raise MeasureError(
                f"{quoted(text)} takes no `{key}`. {suggestion(key, sorted(allowed))}"
            )
        convert, expected = PARAMETERS.get(key, (lambda value: value, ""))  # a user's own
        try:
            values[key] = convert(value)
        except ValueError, TypeError, OverflowError:
            raise MeasureError(f"In {quoted(text)}, `{key}` must be {expected}.") from None
    weights = values.get("weights")
    if isinstance(weights, tuple) and weights[3] and "documents" not in values:
        example = "utility(weights=(1, -1, -1, 1), documents=500000)"
        raise MeasureError(f"{quoted(text)} needs the size of the corpus, as in `{example}`.")
    cutoff, threshold = values.get("cutoff"), values.get("rel")
    return Measure(
        text,
        definition,
        cutoff if isinstance(cutoff, int) else None,
        threshold if isinstance(threshold, int) else None,
        bool(values.get("judged_only")),
        {key: value for key, value in values.items() if key in definition.parameters},
    )


def _advice(text: str) -> str:
    if text.isdecimal():
        return 'In a YAML list, quote a name with a comma: "P.5,10".'
    stem = re.match(r"[\w-]*", text)
    if stem and stem[0] in NOT_OFFERED:
        return "trec_eval's experimental measures and relstring are not offered."
    names = [name for d in DEFINITIONS for name in (d.name, d.series, *d.aliases) if name]
    return suggestion(stem[0] if stem else text, [*names, *SETS], "`campaign measures` lists them.")

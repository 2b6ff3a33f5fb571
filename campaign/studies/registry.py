"""The studies that a config can name."""

import re
from collections.abc import Callable

from campaign.core.plugins import check_name, name_taken, plain_spelling
from campaign.core.problems import quoted, refusal
from campaign.studies.assessor_noise import NoiseStudy
from campaign.studies.bias import BiasStudy
from campaign.studies.depth import DepthStudy
from campaign.studies.groups import GroupsStudy
from campaign.studies.leave_out import LeaveOutStudy
from campaign.studies.levels.study import LevelStudy
from campaign.studies.plugins import added_studies
from campaign.studies.reduction import ReductionStudy
from campaign.studies.significance import Significance
from campaign.studies.strategies import StrategiesStudy
from campaign.studies.study import Study
from campaign.studies.unpooled.study import UnpooledStudy

BUILT_IN: dict[str, type[Study]] = {
    "depth": DepthStudy,
    "reduction": ReductionStudy,
    "leave_out": LeaveOutStudy,
    "strategies": StrategiesStudy,
    "assessor_noise": NoiseStudy,
    "groups": GroupsStudy,
    "bias": BiasStudy,
    "unpooled": UnpooledStudy,
    "significance": Significance,
}

FINAL = "final"
"""What a sweep's table calls the track's own judging, in place of a study."""


def registered() -> dict[str, type[Study]]:
    added = added_studies.functions.items()
    return BUILT_IN | {name: kind for name, kind in added if isinstance(kind, type)}


def register_study[Kind: type[Study]](name: str) -> Callable[[Kind], Kind]:
    """Adds a subclass of `Study` or `LevelStudy`, which a track's `studies` can then name."""
    check_name("study", name)
    for taken in (*BUILT_IN, FINAL):
        if plain_spelling(taken) == plain_spelling(name):
            raise name_taken("study", name, taken)
    # The name becomes a field of a group of settings, and a step in a sweep's dotted paths.
    if not re.fullmatch(r"[A-Za-z][\w-]*", name) or hasattr(Study, name):
        remedy = "Choose another, of letters, digits, `_` and `-`."
        raise refusal("plugin", f"a study cannot have the name {quoted(name)}", remedy)

    def register(kind: Kind) -> Kind:
        _check(name, kind)
        return added_studies(name)(kind)

    return register


def _check(name: str, kind: object) -> None:
    if not (isinstance(kind, type) and issubclass(kind, Study)):
        remedy = "Derive it from `campaign.LevelStudy` or `campaign.Study`."
        raise refusal("plugin", f"the study {quoted(name)} is not a class of study", remedy)
    for key in kind.model_fields:
        if key in LevelStudy.__class_vars__ or hasattr(LevelStudy, key):
            cause = f"the study {quoted(name)} has a setting `{key}`, a name that studies reserve"
            raise refusal("plugin", cause, "Rename it, or remove its type if it is no setting.")
    needed = ["scale", "make_levels"] if issubclass(kind, LevelStudy) else ["run"]
    for member in ("title", *needed):
        if getattr(kind, member, None) is getattr(Study, member, None):
            raise refusal("plugin", f"the study {quoted(name)} has no `{member}`", "Add it.")

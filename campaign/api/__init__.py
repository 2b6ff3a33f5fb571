"""What programs call. Bad input raises InputError."""

from importlib import import_module
from typing import TYPE_CHECKING

_HOMES = {
    "InputError": "core.problems",
    "InputNotice": "core.problems",
    "load_qrels": "api.data",
    "load_runs": "api.data",
    "load_topics": "api.data",
    "evaluate": "api.scoring",
    "pool": "api.scoring",
    "judge": "api.steps",
    "study": "api.steps",
    "plan": "api.planning",
    "Result": "api.campaigns",
    "run": "api.campaigns",
    "sweep": "api.campaigns",
    "assessor_model": "runtime.plugins",
    "measure": "runtime.plugins",
    "strategy": "runtime.plugins",
    "register_study": "studies.registry",
    "Study": "studies.study",
    "LevelStudy": "studies.levels.study",
    "Level": "studies.levels.level",
    "LevelScale": "studies.levels.level",
    "StudyContext": "studies.context",
    "Findings": "studies.findings",
    "Stored": "studies.findings",
    "Axis": "render.figures",
}

if TYPE_CHECKING:
    from campaign.api.campaigns import Result as Result
    from campaign.api.campaigns import run as run
    from campaign.api.campaigns import sweep as sweep
    from campaign.api.data import load_qrels as load_qrels
    from campaign.api.data import load_runs as load_runs
    from campaign.api.data import load_topics as load_topics
    from campaign.api.planning import plan as plan
    from campaign.api.scoring import evaluate as evaluate
    from campaign.api.scoring import pool as pool
    from campaign.api.steps import judge as judge
    from campaign.api.steps import study as study
    from campaign.core.problems import InputError as InputError
    from campaign.core.problems import InputNotice as InputNotice
    from campaign.judging.models import assessor_model as assessor_model
    from campaign.pooling.strategy import strategy as strategy
    from campaign.render.figures import Axis as Axis
    from campaign.scoring.registry import measure as measure
    from campaign.studies.context import StudyContext as StudyContext
    from campaign.studies.findings import Findings as Findings
    from campaign.studies.findings import Stored as Stored
    from campaign.studies.levels.level import Level as Level
    from campaign.studies.levels.level import LevelScale as LevelScale
    from campaign.studies.levels.study import LevelStudy as LevelStudy
    from campaign.studies.registry import register_study as register_study
    from campaign.studies.study import Study as Study
else:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        """Each part loads on first use, so that scoring a run does not wait for the studies."""
        if name not in _HOMES:
            raise AttributeError(f"module 'campaign' has no attribute {name!r}")
        return getattr(import_module(f"campaign.{_HOMES[name]}"), name)

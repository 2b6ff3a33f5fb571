"""What programs call. Bad input raises InputError."""

from campaign.api.data import load_qrels, load_runs, load_topics
from campaign.api.planning import plan
from campaign.api.steps import evaluate, judge, pool, study
from campaign.api.whole import Result, run, sweep
from campaign.core.problems import InputError, InputNotice
from campaign.judging.models import assessor_model
from campaign.pooling.strategy import strategy
from campaign.scoring.registry import measure

__all__ = [
    "InputError",
    "InputNotice",
    "Result",
    "assessor_model",
    "evaluate",
    "judge",
    "load_qrels",
    "load_runs",
    "load_topics",
    "measure",
    "plan",
    "pool",
    "run",
    "strategy",
    "study",
    "sweep",
]

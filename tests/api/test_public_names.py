"""The package's names and types: all there, all documented, and in step with the config."""

import inspect
import re
import subprocess
import sys
import typing

import pytest
from helpers import ROOT

import campaign
from campaign.api import settings
from campaign.api.scoring import Scoring
from campaign.config import judging, loading, models, pool, runs
from campaign.judging import limits


def keys(typed):
    return set(typed.__optional_keys__)


@pytest.mark.parametrize(
    ("typed", "model", "arguments"),
    [
        (settings.BudgetSettings, limits.Budget, ""),
        (settings.StopSettings, limits.StoppingRules, ""),
        (settings.PoolSettings, pool.PoolSettings, ""),
        (settings.PanelSettings, judging.PanelSettings, ""),
        (settings.CostSettings, judging.CostSettings, ""),
        (settings.JudgingSettings, judging.Judging, "truth recorded"),
        (settings.RelevanceSettings, models.Relevance, ""),
        (settings.RunSettings, runs.Runs, "files table"),
        (settings.NumberingSettings, runs.Numbering, ""),
    ],
)
def test_typed_settings_follow_the_configs_models(typed, model, arguments):
    assert keys(typed) == set(model.model_fields) - set(arguments.split())
    hints = typing.get_type_hints(typed)
    for name, field in model.model_fields.items():
        if name in hints and typing.get_origin(hints[name]) is typing.Literal:
            choices = typing.get_args(field.annotation) or field.annotation
            assert set(typing.get_args(hints[name])) == set(choices)


def test_a_tracks_keywords_are_its_keys_and_those_of_its_parts():
    parts = set().union(*map(keys, settings.TrackSettings.__orig_bases__))
    assert keys(settings.TrackSettings) - parts == set(models.Track.model_fields) - {"runs"}
    assert keys(settings.RunSettings) == set(loading.RUN_KEYWORDS)


def test_scoring_options_are_those_that_are_checked():
    checked = set(inspect.signature(Scoring.of).parameters) - {"qrels", "runs"}
    assert keys(campaign.ScoringOptions) == checked


def test_every_name_loads_and_is_documented():
    manual = (ROOT / "docs" / "api.md").read_text("utf-8")
    assert all(getattr(campaign, name) for name in campaign.__all__)
    assert [name for name in campaign.__all__ if not re.search(rf"[`.]{name}\b", manual)] == []


def test_what_a_call_returns_is_exported():
    calls = [
        each for name in campaign.__all__ if inspect.isfunction(each := getattr(campaign, name))
    ]
    calls += [each for name, each in vars(campaign.Ledger).items() if name[0] != "_"]
    returned = {inspect.get_annotations(call).get("return") for call in calls}
    ours = {each.__name__ for each in returned if str(each).startswith("<class 'campaign.")}
    assert ours - set(campaign.__all__) == set()


def test_importing_the_package_loads_nothing_else():
    script = "import campaign, sys; print(*(m for m in sys.modules if m.startswith('campaign')))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "campaign\n"

"""Plan, run and replay TREC-style evaluation campaigns.

Each name loads on first use, so that `campaign --help` does not wait for NumPy.
"""

from typing import TYPE_CHECKING

lazy from campaign.api.agreeing import Confusion as Confusion
lazy from campaign.api.agreeing import QrelsAgreement as QrelsAgreement
lazy from campaign.api.agreeing import agreement as agreement
lazy from campaign.api.agreeing import confusion as confusion
lazy from campaign.api.campaigns import Result as Result
lazy from campaign.api.campaigns import SweepTable as SweepTable
lazy from campaign.api.campaigns import run as run
lazy from campaign.api.campaigns import sweep as sweep
lazy from campaign.api.checking import Checked as Checked
lazy from campaign.api.checking import check as check
lazy from campaign.api.comparing import Comparison as Comparison
lazy from campaign.api.comparing import Reliability as Reliability
lazy from campaign.api.comparing import compare as compare
lazy from campaign.api.comparing import reliability as reliability
lazy from campaign.api.configs import load_config as load_config
lazy from campaign.api.correlating import RankCorrelation as RankCorrelation
lazy from campaign.api.correlating import rank_correlation as rank_correlation
lazy from campaign.api.data import load_qrels as load_qrels
lazy from campaign.api.data import load_runs as load_runs
lazy from campaign.api.data import load_topics as load_topics
lazy from campaign.api.initialising import Initialised as Initialised
lazy from campaign.api.initialising import init as init
lazy from campaign.api.ledgers import Ledger as Ledger
lazy from campaign.api.ledgers import LedgerStatus as LedgerStatus
lazy from campaign.api.planning import PlanResult as PlanResult
lazy from campaign.api.planning import Plans as Plans
lazy from campaign.api.planning import plan as plan
lazy from campaign.api.planning import plan_tracks as plan_tracks
lazy from campaign.api.pooling import PoolResult as PoolResult
lazy from campaign.api.pooling import pool as pool
lazy from campaign.api.replaying import Timelines as Timelines
lazy from campaign.api.replaying import replay as replay
lazy from campaign.api.replaying import timeline as timeline
lazy from campaign.api.scoring import EvalScores as EvalScores
lazy from campaign.api.scoring import ScoringOptions as ScoringOptions
lazy from campaign.api.scoring import curves as curves
lazy from campaign.api.scoring import evaluate as evaluate
lazy from campaign.api.sessions import Card as Card
lazy from campaign.api.sessions import Links as Links
lazy from campaign.api.sessions import Session as Session
lazy from campaign.api.settings import TrackSettings as TrackSettings
lazy from campaign.api.steps import Judged as Judged
lazy from campaign.api.steps import judge as judge
lazy from campaign.api.steps import study as study
lazy from campaign.api.synthetic import Calibrated as Calibrated
lazy from campaign.api.synthetic import GeneratedFolder as GeneratedFolder
lazy from campaign.api.synthetic import calibrate as calibrate
lazy from campaign.api.synthetic import generate as generate
lazy from campaign.config.loading import Config as Config
lazy from campaign.core.choices import Compat as Compat
lazy from campaign.core.choices import Correction as Correction
lazy from campaign.core.choices import Export as Export
lazy from campaign.core.choices import Invalid as Invalid
lazy from campaign.core.choices import Order as Order
lazy from campaign.core.choices import SignificanceTest as SignificanceTest
lazy from campaign.core.pool import Pool as Pool
lazy from campaign.core.problems import InputError as InputError
lazy from campaign.core.problems import InputNotice as InputNotice
lazy from campaign.core.problems import Problem as Problem
lazy from campaign.core.qrels import Qrels as Qrels
lazy from campaign.core.runs import RunMetadata as RunMetadata
lazy from campaign.core.runs import RunSet as RunSet
lazy from campaign.core.scores import Scores as Scores
lazy from campaign.core.tabular import DataTable as DataTable
lazy from campaign.core.tabular import Tabular as Tabular
lazy from campaign.core.topics import Topic as Topic
lazy from campaign.judging.cost import Cost as Cost
lazy from campaign.ledger.assignments import Receipt as Receipt
lazy from campaign.ledger.assignments import Withdrawn as Withdrawn
lazy from campaign.ledger.importing import Imported as Imported
lazy from campaign.output.replay import Replay as Replay
lazy from campaign.pooling.candidates import Candidates as Candidates
lazy from campaign.render.blocks import Table as Table
lazy from campaign.render.figures import Axis as Axis
lazy from campaign.render.figures import Chart as Chart
lazy from campaign.render.figures import HeatMap as HeatMap
lazy from campaign.render.figures import Point as Point
lazy from campaign.render.figures import Series as Series
lazy from campaign.runtime.plugins import assessor_model as assessor_model
lazy from campaign.runtime.plugins import measure as measure
lazy from campaign.runtime.plugins import strategy as strategy
lazy from campaign.scoring.hits import Hits as Hits
lazy from campaign.studies.context import StudyContext as StudyContext
lazy from campaign.studies.findings import Findings as Findings
lazy from campaign.studies.findings import Stored as Stored
lazy from campaign.studies.levels.level import Level as Level
lazy from campaign.studies.levels.level import LevelScale as LevelScale
lazy from campaign.studies.levels.study import LevelStudy as LevelStudy
lazy from campaign.studies.registry import register_study as register_study
lazy from campaign.studies.study import Study as Study
lazy from campaign.track.result import TrackResult as TrackResult

__version__ = "0.1.0"

if not TYPE_CHECKING:  # a type checker cannot read a computed list, and goes by the `as` above
    __all__ = [name for name in dir() if not name.startswith("_") and name != "TYPE_CHECKING"]

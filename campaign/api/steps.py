"""Judging and studies, on runs and qrels in hand. Settings are those of a config's track."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Unpack

from campaign.api.arguments import measure_list
from campaign.api.campaigns import Result, run, with_sources
from campaign.api.data import Data, Runs, load_qrels, load_runs, load_topics
from campaign.api.notices import warn
from campaign.api.settings import TrackSettings
from campaign.config.loading import Config, Given, config_in_hand
from campaign.core.qrels import Qrels
from campaign.core.tabular import Row, Tabular
from campaign.core.workers import Workers
from campaign.judging.cost import Cost
from campaign.track.pooled import judge_track
from campaign.track.spec import TrackSpec


@dataclass(frozen=True)
class Judged(Tabular):
    """The qrels of a simulated judging, and what they cost."""

    qrels: Qrels
    cost: Cost

    def records(self) -> tuple[Sequence[str], Iterable[Row]]:
        return self.qrels.records()


def judge(
    runs: Runs,
    truth: Data | Qrels,
    *,
    seed: int = 0,
    jobs: int | None = None,
    **settings: Unpack[TrackSettings],
) -> Judged:
    """Simulate judging a pool: `judge(runs, truth, depth=10, strategy="hedge", budget=20)`."""
    spec = TrackSpec(in_hand(runs, truth, None, seed, settings), 0)
    inputs, judging = judge_track(spec, Workers(jobs))
    warn(inputs.notices)
    return Judged(judging.final.qrels, judging.loop.meter.price(judging.final.total))


def study(
    runs: Runs | None = None,
    *,
    truth: Data | Qrels | None = None,
    recorded: Data | Qrels | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    **settings: Unpack[TrackSettings],
) -> Result:
    """A whole one-track campaign: `study(runs, recorded=qrels, studies=["leave_out"])`."""
    result = run(in_hand(runs, truth, recorded, seed, settings), jobs=jobs, scheduler=scheduler)
    return with_sources(result, runs, truth, recorded, settings.get("topics"))


def in_hand(
    runs: Runs | None,
    truth: Data | Qrels | None,
    recorded: Data | Qrels | None,
    seed: int,
    settings: Mapping[str, Any],
) -> Config:
    """A keyword may be a key of the track, or of its `runs`, `pool`, `judging` or `relevance`."""
    labels = {
        key: data for key, data in (("truth", truth), ("recorded", recorded)) if data is not None
    }
    rest = dict(settings)
    topics, held = rest.pop("topics", None), None
    if runs is not None:
        reading = {key: rest.pop(key, None) for key in ("invalid", "order", "compat")}
        held = load_runs(runs, **reading)
        # The report and the manifest must state the settings that the runs were really read with.
        rest |= {key: value.value for key, value in vars(held.reading).items() if value}
    if rest.get("measures") is not None:
        rest["measures"] = measure_list(rest["measures"])
    qrels = next(map(load_qrels, labels.values()), None)
    given = Given(held, qrels, None if topics is None else load_topics(topics))
    return config_in_hand({**rest, **dict.fromkeys(labels, Given.MARK)}, given, seed)

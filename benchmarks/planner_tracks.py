"""The campaigns that the planner's benchmarks replay. The real ones need CAMPAIGN_DATA."""

import json
import os
import tempfile
from pathlib import Path

from campaign.config.loading import load_config
from campaign.core.workers import SERIAL
from campaign.track.judging import TrackJudging
from campaign.track.pooled import judge_track
from campaign.track.spec import TrackSpec

CONFIGS = Path(__file__).parent.parent / "configs"
NAMES = ["trec-covid-r1", "trec-covid-r2", "trec8-like", "clef-tar2017"]


def judged_track(name: str, seed: int | None = None) -> TrackJudging:
    """A config's first track with its whole pool judged."""
    if name == "trec-covid-r2":
        folder = Path(os.environ["CAMPAIGN_DATA"], name).resolve()
        runs, judging = {"table": str(folder / "runs.tsv")}, {"truth": str(folder / "qrels.txt")}
        return judged_settings({"runs": runs, "pool": {"depth": 7}, "judging": judging}, seed or 7)
    config = load_config(CONFIGS / f"{name}.yaml").with_seed(seed)
    return judge_track(TrackSpec(config, 0), SERIAL)[1]


def judged_settings(track: dict, seed: int) -> TrackJudging:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "campaign.yaml")
        path.write_text(json.dumps({"seed": seed, "tracks": [track]}))
        return judge_track(TrackSpec(load_config(path), 0), SERIAL)[1]

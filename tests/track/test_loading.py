"""One path loads a track, whatever its source of judgments."""

import json

import pytest
from helpers import graded, ranked

from campaign.config.loading import load_config
from campaign.core.workers import SERIAL
from campaign.track.inputs import filled_cache, load_track
from campaign.track.pooled import judge_track
from campaign.track.spec import TrackSpec


@pytest.fixture
def config(write):
    def written(judging, runs="run.txt"):
        write("run.txt", ranked("a b c"))
        write("people.txt", graded("a=1 b=0"))
        write("model.txt", graded("a=0 b=1 c=1"))
        track = {"runs": runs, "judging": judging, "pool": {"depth": 3}}
        return load_config(write("c.yaml", json.dumps({"tracks": [track]})))

    return written


@pytest.mark.parametrize(
    ("judging", "grades", "seconds"),
    [
        ({"recorded": "people.txt"}, [1, 0], 60),
        ({"truth": "people.txt", "complete": True}, [1, 0, 0], 90),
        ({"model_labels": "model.txt"}, [0, 1, 1], 0),
        ({"ledger": "judgments.db", "model_labels": "model.txt"}, [0, 1, 1], 0),
    ],
)
def test_every_source_gives_judgments_and_their_cost(config, judging, grades, seconds):
    made = judge_track(TrackSpec(config(judging), 0), SERIAL)[1].trace.judgments
    assert made.grade.tolist() == grades
    assert made.seconds.sum() == seconds


@pytest.mark.parametrize("purpose", ["score", "judge", "plan"])
def test_a_pattern_leaves_out_the_files_that_other_settings_name(config, write, purpose):
    write("guide.txt", "Read the whole document.\n")
    judging = {"recorded": "people.txt", "model_labels": "model.txt", "guidelines": "guide.txt"}
    assert len(load_track(TrackSpec(config(judging, "*.txt"), 0), SERIAL, purpose).runs) == 1


def test_a_filled_cache_stands_in_for_the_files(config):
    fitted = {"fit": {"reference": "people.txt", "labels": "model.txt"}}
    loaded = config({"truth": "people.txt", "assessors": [fitted]})
    plain, cache = load_track(TrackSpec(loaded, 0), SERIAL), filled_cache([loaded], SERIAL)
    for path in plain.hashes:
        path.unlink()
    for _ in range(2):
        cached = load_track(TrackSpec(loaded, 0, cache), SERIAL)
        assert [path.name for path in cached.hashes] == ["people.txt", "model.txt", "run.txt"]
        assert (cached.hashes, cached.notices) == (plain.hashes, plain.notices)

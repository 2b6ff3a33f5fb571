"""The files in a track's folder."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace

from campaign.core.qrels import UNJUDGED
from campaign.formats.qrels import format_pool, format_qrels, format_sample
from campaign.formats.tables import Cell, format_csv
from campaign.output.stored import always_stored, study_tables
from campaign.scoring.labels import Labels
from campaign.studies.findings import Records, records_of
from campaign.studies.levels.results import LevelSummary, StudyRow
from campaign.studies.study import Part
from campaign.track.result import TrackResult


def track_files(track: TrackResult) -> dict[str, str | bytes]:
    qrels = track.qrels
    files: dict[str, str | bytes] = {
        "pool.txt": format_pool(qrels.pairs.subset(qrels.pooled)),
        "qrels.txt": format_qrels(qrels),
    }
    if track.model:
        files["qrels-filled.txt"] = format_qrels(track.model.filled)
        if track.model.alone:  # qrels.txt holds people's grades, and there are none
            files["qrels.txt"] = format_qrels(replace(qrels, grade=qrels.grade.clip(max=UNJUDGED)))
    if qrels.stratum is not None:
        files["sample.txt"] = format_sample(qrels, Labels(qrels).inverse_probability)
    return files | {
        f"{name}.csv": format_csv(*table) for name, table in track_tables(track).items()
    }


def track_tables(track: TrackResult) -> dict[str, Records]:
    scores, studies = track.scores, track.studies
    runs = list(enumerate(track.run_metadata))
    overall = (
        (run.name, run.group_name, measure, value)
        for at, run in runs
        for _, measure, value in scores.rows(at, topics=False, overall=True)
    )
    by_topic = (
        (run.name, *row) for at, run in runs for row in scores.rows(at, topics=True, overall=False)
    )
    costs = (
        (
            topic,
            cost.judgments,
            each.relevant,
            each.unjudged,
            each.density,
            cost.hours,
            cost.days,
            cost.money,
        )
        for topic, each in track.topic_effort.items()
        for cost in [each.cost]
    )
    blank = always_stored(*Part).tables
    counts = "judgments", "relevant", "unjudged"
    tables: dict[str, Records] = {
        "scores": (("run", "group", "measure", "value"), overall),
        "topic-scores": (("run", "topic", "measure", "value"), by_topic),
        "studies": records_of(StudyRow, studies.rows),
        "levels": _levels(studies.levels),
        **blank,
        "topic-costs": (("topic", *counts, "density", "hours", "days", "cost"), costs),
    }
    if track.progress or (track.source != "recorded" and not _is_routine(track)):
        tables["judgments"] = ("topic", "docid", "assessor", "grade", "seconds"), _judgments(track)
    expected = _expected(track) if track.expected else {}
    taken = (tables.keys() | expected.keys()) - blank.keys()
    return tables | study_tables(track, taken) | expected


def _expected(track: TrackResult) -> dict[str, Records]:
    names = track.scores.runs
    scores = (
        (name, each.measure, score.value, score.low, score.high)
        for each in track.expected
        for name, score in zip(names, each.scores, strict=True)
    )
    wins = (
        (names[run], names[other], each.measure, probability)
        for each in track.expected
        for run, other, probability in each.contests()
    )
    return {
        "expected-scores": (("run", "measure", "estimate", "low", "high"), scores),
        "expected-wins": (("run", "other", "measure", "probability"), wins),
    }


def _levels(levels: Iterable[LevelSummary]) -> Records:
    """The interval `tau_fullest` takes three columns."""
    names = [column.name for column in fields(LevelSummary)]
    after = names.index("tau_fullest") + 1
    names[after:after] = ["tau_low", "tau_high"]

    def row(level: LevelSummary) -> list[Cell]:
        tau = level.tau_fullest
        cells = {**vars(level), "tau_fullest": tau.value, "tau_low": tau.low, "tau_high": tau.high}
        return [cells[name] for name in names]

    return names, map(row, levels)


def _is_routine(track: TrackResult) -> bool:
    """One assessor, the whole pool and a fixed time: qrels.txt then says it all."""
    judging = track.settings.judging
    varies = judging.cost.time_spread or judging.cost.times or judging.cost.seconds_per_word
    return track.settings.pool.is_whole and len(judging.assessors) == 1 and not varies


def _judgments(track: TrackResult) -> Iterator[Sequence[Cell]]:
    made, table = track.judgments, track.qrels.pairs
    names = [assessor.name for assessor in track.settings.judging.assessors]
    names = track.progress.assessors if track.progress else names
    return zip(
        map(table.topics.__getitem__, table.topic[made.pair].tolist()),
        table.docs.take(made.pair).tolist(),
        map(names.__getitem__, made.assessor.tolist()),
        made.grade.tolist(),
        made.seconds.tolist(),
        strict=True,
    )

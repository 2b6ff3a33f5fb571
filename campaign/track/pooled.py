"""A track that is read and pooled, and then judged."""

from campaign.core.problems import counted, refusal
from campaign.core.workers import Workers
from campaign.track.inputs import TrackInputs, TrackReader
from campaign.track.judging import TrackJudging
from campaign.track.pool_choice import choose_pool
from campaign.track.staffing import read_staff, seat_panel


def pool_track(
    reader: TrackReader, workers: Workers, *, to_score: bool = True
) -> tuple[TrackInputs, TrackJudging]:
    """Ready to be judged. Only `to_score` may a model's labels stand in for people's."""
    staff = read_staff(reader)
    inputs = reader.read(workers, need_words=staff.tariff.needs_words, to_score=to_score)
    ledger = reader.ledger
    if reader.model_alone:
        staff, ledger = staff.as_model(reader.track.judging.cost), None
    track, runs, labels = reader.track, inputs.runs, inputs.labels
    open_ended = labels.complete or reader.ledger
    choice = choose_pool(track.pool, runs, None if open_ended else labels.pairs)
    track = track.model_copy(update={"pool": track.pool.model_copy(update={"depth": choice.depth})})
    panel, seed = seat_panel(reader, staff, runs.topics), reader.config.campaign.seed
    judging = TrackJudging.of(
        track, runs, labels, inputs.words, staff, panel, choice, seed, workers, ledger
    )
    return inputs, judging


def judge_track(reader: TrackReader, workers: Workers) -> tuple[TrackInputs, TrackJudging]:
    inputs, judging = pool_track(reader, workers)
    track = judging.track
    if judging.ledger and not judging.labels.judged.any():
        pooled = int(judging.pool.to_depth(judging.choice.depth).sum())
        cause = f"the ledger has a grade for 0 of {counted(pooled, 'pooled pair')}"
        remedy = "Start with `campaign serve`, `campaign judge` or `campaign judgments import`."
        raise refusal("no-judgments", cause, remedy, str(reader.ledger_path))
    if not judging.final.qrels.judged.any():
        remedy = "Do the runs and the truth use the same document ids?"
        if not judging.final.paid.any():
            remedy = "The budget does not pay for one judgment."
        raise refusal("no-judgments", f"track {track.name}: no pooled pair has a label", remedy)
    return inputs, judging

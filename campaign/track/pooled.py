"""A track that is read and pooled, and then judged."""

from campaign.core.problems import refusal
from campaign.core.workers import Workers
from campaign.track.inputs import Purpose, TrackInputs, load_track
from campaign.track.judging import TrackJudging
from campaign.track.pool_choice import choose_pool
from campaign.track.spec import TrackSpec
from campaign.track.staffing import seat_panel


def pool_track(
    spec: TrackSpec, workers: Workers, purpose: Purpose = "score"
) -> tuple[TrackInputs, TrackJudging]:
    """Loaded and pooled, ready to be judged."""
    inputs = load_track(spec, workers, purpose)
    track, runs, source = spec.track, inputs.runs, inputs.source
    staff = source.staffed(inputs.staff, track)
    choice = choose_pool(track.pool, runs, None if source.open_ended else source.labels.pairs)
    track = track.model_copy(update={"pool": track.pool.model_copy(update={"depth": choice.depth})})
    panel, seed = seat_panel(spec, staff, runs.topics), spec.config.campaign.seed
    judging = TrackJudging.of(
        track, runs, source, inputs.words, staff, panel, choice, seed, workers
    )
    return inputs, judging


def judge_track(spec: TrackSpec, workers: Workers) -> tuple[TrackInputs, TrackJudging]:
    inputs, judging = pool_track(spec, workers)
    track = judging.track
    inputs.source.check_started(judging, spec)
    if not judging.final.qrels.judged.any():
        remedy = "Do the runs and the truth use the same document ids?"
        if not judging.final.paid.any():
            remedy = "The budget does not pay for one judgment."
        raise refusal("no-judgments", f"track {track.name}: no pooled pair has a label", remedy)
    return inputs, judging

"""Which source of judgments a track has. Nothing else asks."""

from campaign.config.models import Track
from campaign.core.problems import InputError
from campaign.core.topics import Topic
from campaign.core.workers import Workers
from campaign.track.model_labels import ModelLabels, read_model_labels
from campaign.track.read_log import ReadLog
from campaign.track.sources.base import JudgmentSource
from campaign.track.sources.ledger import LedgerSource
from campaign.track.sources.model import ModelStandIn
from campaign.track.sources.recorded import Recorded
from campaign.track.sources.synthetic import SyntheticTruth
from campaign.track.sources.truth import Truth
from campaign.track.spec import TrackSpec
from campaign.track.topics import compare_topics


def source_type(track: Track) -> type[JudgmentSource]:
    """A track that names none gets `Recorded`, which then has nothing to read."""
    if track.runs.synthetic:
        return SyntheticTruth
    if track.judging.ledger:
        return LedgerSource
    return Truth if track.judging.truth else Recorded


def names_source(track: Track) -> bool:
    return source_type(track) is not Recorded or bool(track.judging.recorded)


def read_judgments(
    spec: TrackSpec, topics: list[Topic], workers: Workers, log: ReadLog
) -> JudgmentSource:
    """The source that the config names, checked against the topic file."""
    source = source_type(spec.track).read(spec, topics, workers, log)
    compare_topics(spec, source.labels.topics, topics, log)
    return source


def read_pilot(
    spec: TrackSpec, topics: list[Topic], workers: Workers, log: ReadLog
) -> JudgmentSource:
    """The judgments so far, which may cover only some topics, or none."""
    try:
        return source_type(spec.track).read(spec, topics, workers, log)
    except InputError as error:
        if not _finds_no_judgments(error):
            raise
        return Recorded.empty()


def read_with_model(
    spec: TrackSpec, topics: list[Topic], workers: Workers, log: ReadLog, *, may_stand_in: bool
) -> tuple[JudgmentSource, ModelLabels | None, dict[str, int]]:
    """The source, and what `read_model_labels` gives. They stand in if no person has graded."""
    track, source = spec.track, None
    try:
        source = read_judgments(spec, topics, workers, log)
    except InputError as error:
        replaceable = track.judging.model_labels and not source_type(track).is_truth
        if not (replaceable and _finds_no_judgments(error)):
            raise
    ids, held = (source.labels.topics, source.model_samples()) if source else ((), [])
    model, counts = read_model_labels(spec, ids, held, log)
    if source is None:
        if model is None:
            raise spec.refusal("no pair is labelled", "Check the files.", "judging", "model_labels")
        source = ModelStandIn(model.qrels.for_topics(model.qrels.judged_topics))
        compare_topics(spec, source.labels.topics, topics, log)
    elif model and may_stand_in and not source.labels.judged.any():
        source = ModelStandIn(model.qrels, awaits_people=True)
    return source, model, counts


def _finds_no_judgments(error: InputError) -> bool:
    return all(problem.kind == "no-judgments" for problem in error.problems)

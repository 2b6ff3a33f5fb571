"""Labels from a qrels file or a program's qrels, as recorded judgments and a truth both have."""

from dataclasses import replace

from campaign.core.problems import InputError
from campaign.core.qrels import Qrels
from campaign.formats.qrels import parse_qrels
from campaign.track.corpus import Corpus
from campaign.track.document_ids import compare_documents, respelt_labels
from campaign.track.read_log import ReadLog
from campaign.track.spec import TrackSpec


def read_qrels(spec: TrackSpec, key: str, log: ReadLog) -> Qrels:
    """Those of the setting `judging.KEY`, with the track's map of grades applied."""
    track = spec.track
    if given := spec.config.given.labels:
        labels = given.mapped(track.relevance.map)
    else:
        file = spec.read_file(getattr(track.judging, key), log, "judging", key)
        labels, notices = parse_qrels(file, track.relevance.map)
        log.notices += notices
    if not labels.judged.any():
        raise no_judgments(spec, "no pair is judged", "Is it the right file?", key)
    return labels


def matched_qrels(labels: Qrels, corpus: Corpus, spec: TrackSpec, key: str, log: ReadLog) -> Qrels:
    """Checked against the corpus. For baselines, the ids are also spelt as it spells them."""
    by_position = spec.track.numbering.documents == "position"
    log.notices += compare_documents(labels, corpus, spec.refusal, by_position=by_position)
    if not spec.track.runs.baselines:
        return labels
    return respelt_labels(labels, corpus, lambda *words: spec.refusal(*words, "judging", key))


def no_judgments(spec: TrackSpec, cause: str, remedy: str, *keys: str) -> InputError:
    (problem,) = spec.refusal(cause, remedy, "judging", *keys).problems
    return InputError(replace(problem, kind="no-judgments"))

"""What in the qrels may make scores mean less than they seem to."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from campaign.core.problems import Problem, counted, listing, notice, quoted
from campaign.core.qrels import Qrels
from campaign.scoring.prels import follows_prels, left_out_topics
from campaign.scoring.registry import Measure


def label_notices(qrels: Qrels, threshold: int, measures: Sequence[Measure]) -> Iterator[Problem]:
    relevant = qrels.pairs.per_topic(qrels.grade >= threshold)
    barren = [topic for topic, count in zip(qrels.topics, relevant, strict=True) if not count]
    if barren and not all(follows_prels(qrels, measure) for measure in measures):
        cause = f"no relevant document in {counted(len(barren), 'topic')}: {listing(barren)}"
        yield notice("no-relevant", cause, "They score 0 and count in the mean, as in trec_eval.")
    for measure, mask in zip(measures, left_out_topics(qrels, measures, threshold), strict=True):
        if mask.any():
            topics = list(compress(qrels.topics, mask.tolist()))
            cause = (
                f"{quoted(measure.name)} leaves out {counted(len(topics), 'topic')} with no "
                f"relevant document or no random sample: {listing(topics)}"
            )
            remedy = "Its mean is over the others, as in the Million Query track's script."
            yield notice("left-out-topics", cause, remedy)
    one_sided = np.count_nonzero((qrels.pairs.per_topic(qrels.judged) == relevant) & (relevant > 0))
    if one_sided and any("bpref" in measure.definition.name for measure in measures):
        cause = f"no non-relevant judgment in {counted(int(one_sided), 'topic')}"
        yield notice("no-nonrelevant", cause, "Without one, bpref is the same as recall.")


def stranger_notices(runs: Sequence[str], meets_qrels: Sequence[object]) -> Iterator[Problem]:
    if strangers := [run for run, meets in zip(runs, meets_qrels, strict=True) if not meets]:
        cause = f"no retrieved document is in the qrels, for {listing(strangers)}"
        yield notice("no-documents", cause, "Are the document ids spelt alike on both sides?")

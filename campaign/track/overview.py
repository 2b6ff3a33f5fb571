"""What the report shows of every track, whatever its measures."""

from dataclasses import dataclass

import numpy as np

from campaign.core.arrays import Floats
from campaign.core.matches import Matches
from campaign.core.qrels import Qrels
from campaign.core.scores import Scores
from campaign.core.topics import match_topics
from campaign.scoring.curves import Curves
from campaign.scoring.labels import Labels
from campaign.scoring.measures.ranked import RECALL_LEVELS, interpolated_precision
from campaign.scoring.names import parse_measures
from campaign.scoring.scorer import Scorer

JUDGED = "judged@10"
_LEADERS = 5


@dataclass(frozen=True, eq=False)
class Overview:
    """The figures behind the leaderboard's last column and the precision-recall chart."""

    judged: Floats
    """Each run's judged@10."""
    curves: dict[str, list[tuple[float, float]]]
    """For the leading runs: recall and mean interpolated precision."""


def overview(scorer: Scorer, final: Qrels, scores: Scores) -> Overview:
    leaders = np.argsort(-scores.overall[0], kind="stable")[:_LEADERS]
    matches = Matches.concat([scorer.matches[at] for at in leaders])
    hits = Curves.of(matches, Labels(final), scorer.conventions).hits
    scored = match_topics(scorer.topics, final.topics)
    means = np.array(
        [interpolated_precision(hits, r)[:, scored].mean(axis=1) for r in RECALL_LEVELS]
    )
    return Overview(
        scorer.by_topic([final], parse_measures([JUDGED]))[0, 0].mean(axis=1),
        {
            scores.runs[at]: list(zip(RECALL_LEVELS, curve, strict=True))
            for at, curve in zip(leaders, means.T.tolist(), strict=True)
        },
    )

"""The pool of some run files, with no config and no judgments."""

from collections.abc import Callable

import numpy as np

from campaign.core.pool import Pool
from campaign.core.problems import Problem
from campaign.core.qrels import UNJUDGED, Qrels
from campaign.core.runs import Run
from campaign.core.topics import match_topics
from campaign.core.workers import Workers
from campaign.pooling.depth import contributors, depth_pool
from campaign.submissions.intake import Intake
from campaign.submissions.reading import read_submissions


def pool_files(
    intake: Intake,
    depth: int,
    runs_per_group: int | None,
    workers: Workers,
    on_run: Callable[[Run], None] | None = None,
) -> tuple[Pool, list[Problem]]:
    """`on_run` sees each run whole, before it is cut to the depth."""

    def top(run: Run) -> Run:
        if on_run:
            on_run(run)
        return run.top(depth).lean()

    submissions = read_submissions(intake, top, workers)
    runs = submissions.run_set()
    pooled = contributors(runs.run_metadata, runs_per_group)
    return depth_pool(runs, pooled, depth), submissions.problems


def still_to_judge(pool: Pool, qrels: Qrels) -> Pool:
    """The pairs that are absent from the qrels, or marked -1 there."""
    pairs = pool.pairs
    topic = np.take(match_topics(pairs.topics, qrels.topics), pairs.topic)
    found = qrels.pairs.find(topic, pairs.docs, pairs.doc_keys)
    lacking = (found < 0) | (qrels.grade[found] == UNJUDGED)
    return Pool(pairs.subset(lacking), pool.best_rank[lacking], pool.contributors)

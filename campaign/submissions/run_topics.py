"""The topics that runs answer, held against a track's or against each other's."""

from collections import Counter
from collections.abc import Sequence

from campaign.core.problems import (
    InputError,
    Problem,
    counted,
    listing,
    notice,
)
from campaign.core.topics import match_topics, merged_topics, unmatched_topics
from campaign.submissions.intake import Submission


def topic_problems(
    file: str, ids: tuple[str, ...], topics: tuple[str, ...], excluded: tuple[str, ...]
) -> list[Problem]:
    missing = unmatched_topics(topics, ids)
    if len(missing) == len(topics):
        cause = f"no topic in common: the run has {listing(ids)}; the qrels, {listing(topics)}"
        raise InputError(Problem("no-topics", cause, "Are they from the same track?", file))
    found = [_missing(file, missing)] if missing else []
    if unknown := unmatched_topics(unmatched_topics(ids, topics), excluded):
        cause = f"{counted(len(unknown), 'unknown topic')}, without judgments: {listing(unknown)}"
        found.append(notice("unknown-topics", cause, "Unknown topics are ignored.", file))
    return found


def _missing(file: str, topics: Sequence[str]) -> Problem:
    cause = f"{counted(len(topics), 'missing topic')}: {listing(topics)}"
    return notice("missing-topics", cause, "The run scores 0 there.", file)


def compare_topics[Kept](read: Sequence[Submission[Kept]]) -> None:
    """Without qrels, the track's topics are those that at least half of the runs have."""
    readable = [each for each in read if each.topics]
    topics = merged_topics(each.topics for each in readable)
    votes = Counter(at for each in readable for at in match_topics(each.topics, topics))
    usual = tuple(topic for at, topic in enumerate(topics) if 2 * votes[at] >= len(readable))
    for each in readable:
        if missing := unmatched_topics(usual, each.topics):
            each.problems.append(_missing(str(each.path), missing))
        if rare := unmatched_topics(each.topics, usual):
            cause = f"{counted(len(rare), 'unknown topic')}, which most runs lack: {listing(rare)}"
            each.problems.append(notice("unknown-topics", cause, "Check the ids.", str(each.path)))

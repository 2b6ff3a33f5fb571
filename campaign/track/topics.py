"""A track's topics: reading them, and settling which of them it has."""

import re
from collections.abc import Sequence
from dataclasses import replace

from campaign.core.problems import counted, listing, notice
from campaign.core.topics import Topic, sorted_topics, unmatched_topics
from campaign.formats.source import Source
from campaign.formats.topics import parse_topics
from campaign.track.read_log import ReadLog
from campaign.track.spec import TrackSpec

# If the topic file lacks more of the judged topics than this, the two are numbered differently.
_MOST_UNDESCRIBED = 0.2


def read_topics(spec: TrackSpec, log: ReadLog) -> list[Topic]:
    """From a file, from the config's own text, or as a program gave them. There may be none."""
    written, document = spec.track.topics, spec.config.document
    if written is None:
        topics = spec.config.given.topics or []
    elif re.search(r"[\n<]", written.strip()):
        at = spec.location("topics")
        line = document.lines.get((*at, "text")) or document.lines.get(at, 1)
        topics = parse_topics(Source(document.name, b"\n" * (line - 1) + written.encode()))
    else:
        topics = parse_topics(spec.read_file(written.strip(), log, "topics"))
    if spec.track.numbering.topics == "position":
        return [replace(topic, id=str(number)) for number, topic in enumerate(topics, 1)]
    return topics


def included_topics(spec: TrackSpec, ids: Sequence[str], log: ReadLog) -> tuple[str, ...]:
    """`ids` without `exclude_topics`, with a notice for any exclusion that is not among them."""
    if unknown := unmatched_topics(spec.track.exclude_topics, ids):
        cause = f"`exclude_topics` names {listing(unknown)}, which the track does not judge"
        log.notices.append(notice("exclusion", cause, "Check the ids.", str(spec.config.file)))
    return _without_excluded(spec, ids)


def planned_topics(
    spec: TrackSpec, answered: tuple[str, ...], topics: list[Topic], log: ReadLog
) -> tuple[str, ...]:
    """A pilot need not touch every topic, so a plan takes those that the runs have `answered`."""
    described = [topic.id for topic in topics]
    ids = answered or sorted_topics(described)
    if described and (strays := unmatched_topics(ids, described)) and len(strays) < len(ids):
        cause = f"the runs answer topics that the topic file lacks: {listing(strays)}"
        log.notices.append(notice("undescribed", cause, "They are not planned for."))
        ids = tuple(unmatched_topics(ids, strays))
    return ids and _without_excluded(spec, ids)


def compare_topics(
    spec: TrackSpec, judged: tuple[str, ...], topics: list[Topic], log: ReadLog
) -> None:
    """Report the topics that are only `judged`, or only in the topic file, if there is one."""
    if not (described := [topic.id for topic in topics]):
        return
    if lacking := unmatched_topics(judged, described):
        cause = f"the topics lack {len(lacking)} of the {len(judged)} judged: {listing(lacking)}"
        if len(lacking) > max(_MOST_UNDESCRIBED * len(judged), len(judged) > 1):
            remedy = (
                "If the qrels number topics by position, set `numbering: {topics: position}`. "
                "Otherwise check the file, or list them in `exclude_topics`."
            )
            raise spec.refusal(cause, remedy, "topics")
        log.notices.append(notice("undescribed", cause, "They are still scored."))
    if idle := unmatched_topics(unmatched_topics(described, judged), spec.track.exclude_topics):
        cause = f"no judgments for {counted(len(idle), 'topic')}: {listing(idle)}"
        log.notices.append(notice("unjudged-topics", cause, "They are not pooled or scored."))


def _without_excluded(spec: TrackSpec, ids: Sequence[str]) -> tuple[str, ...]:
    if not (kept := tuple(unmatched_topics(ids, spec.track.exclude_topics))):
        raise spec.refusal("no topic is left", "Exclude fewer.", "exclude_topics")
    return kept

"""What an assessor's page is told. It names no run, no rank and nobody else."""

from collections.abc import Mapping

from campaign.judging.worklog import Key
from campaign.pipeline.live import LiveTrack
from campaign.pipeline.office import Office
from campaign.pipeline.status import grades_of
from campaign.report.highlight import highlighted

_HAND = 2
"""The document in view, and the next."""


def state(
    office: Office, texts: Mapping[str, str], name: str, first: Key | None = None
) -> dict[str, object]:
    keys = office.hand(name, _HAND, first)
    with office.current() as track:
        cards = [card(track, name, key) for key in keys]
        done = len(track.worklog.trails.get(name, ()))
        latest = [
            {"topic": a.record.topic, "docid": a.record.docid} for a in office.history(name, 1)
        ]
    hand = [each | text_of(track, texts, key) for each, key in zip(cards, keys, strict=True)]
    return {"hand": hand, "done": done, "latest": latest[0] if latest else None}


def card(track: LiveTrack, name: str, key: Key) -> dict[str, object]:
    topic, dispatcher = track.topics[key[0]], track.dispatcher
    own = track.worklog.answers.get(key, {}).get(name)
    shown: dict[str, object] = {
        "topic": topic.id,
        "docid": key[1],
        "title": topic.title,
        "description": topic.description,
        "narrative": topic.narrative,
        "own": own and {"grade": own.record.grade, "note": own.record.note},
    }
    if dispatcher.adjudicates(name):
        given = [grade for grade in grades_of(track, key).values() if grade is not None]
        return shown | {"opinions": sorted(given), "left": len(dispatcher.disputes)}
    return shown | dict(zip(("judged", "left"), dispatcher.topic_progress(key[0]), strict=True))


def text_of(track: LiveTrack, texts: Mapping[str, str], key: Key) -> dict[str, object]:
    text = texts.get(key[1])
    return {"text": None if text is None else highlighted(text, track.topics[key[0]])}

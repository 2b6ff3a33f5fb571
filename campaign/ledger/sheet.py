"""A sheet of pairs to judge away from the pages."""

from collections.abc import Collection
from contextlib import closing
from time import time

from campaign.core.problems import listing, refusal
from campaign.formats.ledger import read_holds
from campaign.formats.tables import Cell
from campaign.judging.sheet_choice import pairs_for_sheet
from campaign.ledger.assignments import Assignments
from campaign.ledger.live import LiveTrack

_MOST_IN_A_CELL = 32_000
_CUT = " [The text is cut here, as a cell holds no more. Judge this document in the browser.]"


def sheet_rows(
    track: LiveTrack,
    texts: dict[str, str],
    name: str | None,
    topics: Collection[str] = (),
    most: int | None = None,
) -> list[list[Cell]]:
    """The pairs still to judge, by topic. With a `name`, they are then held for that assessor."""
    positions = {topic: track.worklog.position(topic) for topic in topics}
    if unknown := [topic for topic, at in positions.items() if at < 0]:
        raise refusal("topic", f"the track has no topic {listing(unknown)}", "Check the id.")
    wanted = set(positions.values())
    if name:
        with closing(Assignments(track, "import")) as assignments:
            keys, seen = assignments.hold_for_sheet(name, wanted, most)
    else:
        holds = track.open_holds(read_holds(track.path), time())
        held = [(hold.assessor, track.held_candidate(hold)) for hold in holds]
        chosen = pairs_for_sheet(track.dispatcher, None, held, (), wanted)[:most]
        keys, seen = [track.dispatcher.keys[at] for at in chosen], len(track.worklog.records)
    rows: list[list[Cell]] = []
    for position, doc in sorted(keys):  # which hides the ranks
        topic, text = (
            track.topics[position],
            " ".join(texts.get(doc, "(Its text is not at hand.)" if texts else "").split()),
        )
        if len(text) > _MOST_IN_A_CELL:
            text = text[:_MOST_IN_A_CELL] + _CUT
        described = topic.title, topic.description, topic.narrative
        rows.append([topic.id, doc, None, None, *described, text, seen])
    return rows

"""What a track's studies add to the output folder."""

import re
from collections.abc import Iterable, Mapping

from campaign.core.problems import quoted, refusal
from campaign.studies.findings import Records, Stored
from campaign.studies.registry import BUILT_IN
from campaign.studies.study import Part
from campaign.track.result import TrackResult


def always_stored(*parts: Part) -> Stored:
    """The empty tables and keys of the built-in studies in those parts of the report."""
    return _joined(kind.always_stored for kind in BUILT_IN.values() if kind.part in parts)


def stored_by_studies(track: TrackResult, *parts: Part) -> Stored:
    """Those, with what the track's studies in the same parts found."""
    found = (each.stored() for each in track.findings_in(*parts))
    own, usual = list(found), always_stored(*parts)
    merged(*(each.keys for each in own))
    merged(*(each.findings for each in own))
    return _joined([usual, *own])


def merged(*pieces: Mapping[str, object]) -> dict[str, object]:
    """Their keys, in order. A study's key may not replace another."""
    whole: dict[str, object] = {}
    for piece in pieces:
        for key in sorted(whole.keys() & piece.keys()):
            cause = f"a study cannot store the key {quoted(key)}, which results.json has already"
            raise refusal("plugin", cause, "Choose another name.")
        whole |= piece
    return whole


def study_tables(track: TrackResult, taken: Iterable[str]) -> dict[str, Records]:
    """Each becomes a file, so its name must be plain, and none of those `taken`."""
    tables, used = {}, set(taken)
    for study, found in track.findings.items():
        for name, table in found.stored().tables.items():
            if name in used or not re.fullmatch(r"[a-z0-9][a-z0-9_-]*", name):
                cause = f"the study {quoted(study)} cannot call a table {quoted(name)}"
                remedy = "Choose an unused name, of small letters, digits, `_` and `-`."
                raise refusal("plugin", cause, remedy)
            used.add(name)
            tables[name] = table
    return tables


def _joined(pieces: Iterable[Stored]) -> Stored:
    joined = Stored()
    for each in pieces:
        joined = Stored(
            tables={**joined.tables, **each.tables},
            keys={**joined.keys, **each.keys},
            findings={**joined.findings, **each.findings},
        )
    return joined

"""What a track's studies add to the output folder."""

import re
from collections.abc import Iterable, Mapping, Sequence

from campaign.core.problems import quoted, refusal
from campaign.studies.findings import Records, Stored
from campaign.studies.registry import BUILT_IN
from campaign.studies.study import Part
from campaign.track.result import TrackResult


def always_stored(*parts: Part) -> Stored:
    """The empty tables and keys of the built-in studies in those parts of the report."""
    return _joined([kind.always_stored for kind in BUILT_IN.values() if kind.part in parts])


def stored_by_studies(track: TrackResult, *parts: Part) -> Stored:
    """Those, with what the track's studies in the same parts found."""
    blank = always_stored(*parts)
    found = _joined([each.stored() for each in track.findings_in(*parts)])
    return Stored(
        tables={**blank.tables, **found.tables},
        keys={**blank.keys, **found.keys},
        findings={**blank.findings, **found.findings},
    )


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


def _joined(pieces: Sequence[Stored]) -> Stored:
    return Stored(
        tables={name: table for each in pieces for name, table in each.tables.items()},
        keys=merged(*(each.keys for each in pieces)),
        findings=merged(*(each.findings for each in pieces)),
    )

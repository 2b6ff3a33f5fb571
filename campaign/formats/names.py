"""What people and libraries call the columns of runs and qrels."""

import re
from collections.abc import Callable, Mapping, Sequence

from campaign.core.problems import quoted, refusal

Names = Sequence[str]
"""A role's names, surest first. Those in one string are equally sure."""

# PyTerrier has `qid` beside the text of the `query`, and `docno` beside an index's own `docid`.
TOPIC: Names = (
    "qid queryid topicid topicno topicnum topicnumber queryno querynum querynumber",
    "topic",
    "query",
)
DOC: Names = (
    "docno",
    "docid documentid corpusid pid passageid documentno documentnumber docnumber",
    "doc document",
)
GRADE: Names = ("relevance grade rel label judgment judgement rating", "score")

RUN_ROLES: Mapping[str, Names] = {
    "topic": TOPIC,
    "doc": DOC,
    "rank": ("rank", "position"),
    "score": ("score", "sim similarity"),
    "tag": ("tag", "runtag", "runid", "runname", "run", "system", "name"),
}
QRELS_ROLES: Mapping[str, Names] = {
    "topic": TOPIC,
    "iteration": ("subtopic", "iteration", "iter", "q0"),
    "doc": DOC,
    "grade": GRADE,
    "stratum": ("stratum",),
    "method": ("method",),
    "probability": ("probability prob iprob",),
}


def plain_name(name: str) -> str:
    """`Query-ID` and `query_id` are both `queryid`."""
    return re.sub(r"[\W_]", "", name.lower())


def columns_named(header: Sequence[str], names: Names) -> list[int]:
    """The columns that have the surest of `names` that any has."""
    plain = list(map(plain_name, header))
    found = ([at for at, name in enumerate(plain) if name in equal.split()] for equal in names)
    return next(filter(None, found), [])


def find_columns(
    header: Sequence[str],
    roles: Mapping[str, Names],
    values: Callable[[int], Sequence[object]],
    file: str,
    line: int | None = None,
) -> dict[str, int]:
    """The column of each role that has one. Two for one role must hold the same `values`."""
    layout = {}
    for role, names in roles.items():
        if not (found := columns_named(header, names)):
            continue
        layout[role] = first = found[0]
        for other in found[1:]:
            if values(other) != values(first):
                both = f"{quoted(header[first])} and {quoted(header[other])}"
                cause = f"two columns could hold the {role}, {both}, and they differ"
                raise refusal("ambiguous", cause, "Rename or delete one of them.", file, line)
    return layout

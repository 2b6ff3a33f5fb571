"""Ids that match only without their leading zeros, which a spreadsheet drops."""

from collections.abc import Iterator, Sequence

import numpy as np

from campaign.core.pairs import Pairs
from campaign.core.problems import Problem, listing, notice
from campaign.core.runs import Run
from campaign.core.strings import Strings

_GLANCE = 500


def differs_in_zeros(run: Run, judged: Pairs) -> bool:
    """Whether a document that the judged pairs lack is among them with more or fewer zeros."""
    if not (_has_padded(run.docs) or _has_padded(judged.docs)):
        return False
    lacking = np.flatnonzero(judged.find(run.topic, run.docs, run.doc_keys) < 0)
    bare = Pairs.intern(judged.topics, judged.topic, judged.docs.unpadded())[0]
    docs = run.docs.take(lacking).unpadded()
    return bool((bare.find(run.topic[lacking], docs, docs.keys()) >= 0).any())


def zeros_notices(runs: Sequence[str], differs: Sequence[bool]) -> Iterator[Problem]:
    if names := [run for run, each in zip(runs, differs, strict=True) if each]:
        cause = f"some ids match the qrels only without their leading zeros, in {listing(names)}"
        remedy = "`007` and `7` are two documents. Has a spreadsheet dropped the zeros?"
        yield notice("spoiled-ids", cause, remedy)


def _has_padded(docs: Strings) -> bool:
    """A collection that pads its ids pads many, so a few hundred from all over are enough."""
    some = docs.take(np.arange(0, len(docs), len(docs) // _GLANCE + 1))
    return bool(some.matches(r"^0\d+$").any())

"""Binary measures of a ranking."""

import numpy as np

from campaign.core.arrays import Floats, ratio
from campaign.core.choices import Compat
from campaign.scoring.hits import Hits
from campaign.scoring.registry import measure

CUTOFFS = (5, 10, 15, 20, 30, 100, 200, 500, 1000)
RECALL_LEVELS = tuple(tenths / 10 for tenths in range(11))


@measure("map", "AP", series="map_cut", defaults=CUTOFFS)
def average_precision(hits: Hits) -> Floats:
    """Average precision: the precision at each hit, summed, over R. A cutoff still divides by R."""
    return ratio(hits.sum(hits.precision), hits.relevant)


@measure("gm_map", "GMAP", total="geometric mean")
def geometric_average_precision(hits: Hits) -> Floats:
    """The geometric mean of average precision, with each topic at least 0.00001."""
    return average_precision(hits)


@measure("P", "Precision", series="P", defaults=CUTOFFS, needs_at=True)
def precision(hits: Hits, cutoff: int) -> Floats:
    """Relevant documents in the top k, over k, even if the run is shorter."""
    return hits.count / cutoff


@measure("recall", "R", series="recall", defaults=CUTOFFS, needs_at=True)
def recall(hits: Hits) -> Floats:
    """Relevant documents in the top k, over R."""
    return ratio(hits.count, hits.relevant)


@measure("relative_P", series="relative_P", defaults=CUTOFFS, needs_at=True)
def relative_precision(hits: Hits, cutoff: int) -> Floats:
    """Relevant documents in the top k, over the smaller of k and R."""
    return ratio(hits.count, np.minimum(cutoff, hits.relevant))


@measure("success", series="success", defaults=(1, 5, 10), needs_at=True)
def success(hits: Hits) -> Floats:
    """1 if the top k hold a relevant document."""
    return (hits.count > 0).astype(np.float64)


@measure("recip_rank", "RR", "MRR")
def reciprocal_rank(hits: Hits) -> Floats:
    """One over the rank of the first relevant document."""
    return hits.max(1 / hits.rank)


@measure("Rprec", at=None)
def r_precision(hits: Hits) -> Floats:
    """Precision at rank R."""
    return r_precision_multiple(hits, 1)


@measure(
    "Rprec_mult",
    at="multiple",
    series="Rprec_mult",
    defaults=tuple(fifths / 5 for fifths in range(1, 11)),
    needs_at=True,
)
def r_precision_multiple(hits: Hits, multiple: float) -> Floats:
    """Precision at rank x·R + 0.9, rounded down."""
    depth = np.floor(multiple * hits.relevant + 0.9)
    return ratio(hits.sum(hits.rank <= hits.each(depth)), depth)


@measure(
    "iprec_at_recall",
    "IPrec",
    at="recall",
    series="iprec_at_recall",
    defaults=RECALL_LEVELS,
    needs_at=True,
)
def interpolated_precision(hits: Hits, recall: float) -> Floats:
    """The highest precision at any recall of x or more."""
    share = recall * hits.relevant
    if hits.compat is Compat.V9:
        needed = np.floor(share + 0.9)
    elif hits.compat is Compat.V10:
        needed = np.floor(share + 0.5)
    else:
        needed = np.ceil(share - 1e-9)  # 0.7 * 10 is just over 7 in floating point
    return hits.max(np.where(hits.relevant_above + 1 >= hits.each(needed), hits.precision, 0))


@measure("11pt_avg", at=None, dotted=lambda text: {"levels": text.split(",")})
def eleven_point_average(hits: Hits, levels: tuple[float, ...] = RECALL_LEVELS) -> Floats:
    """The mean interpolated precision at recall 0, 0.1, …, 1, or at other `levels`."""
    total = np.zeros(hits.count.shape)
    for level in sorted(levels, reverse=True):
        total += interpolated_precision(hits, level)
    return total / len(levels)

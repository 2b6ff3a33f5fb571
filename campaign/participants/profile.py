"""The figures by which a synthetic field is held against a real one, measured alike for both."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from campaign.core.arrays import Floats, Ints, Mask, ratio

Profile = dict[str, float]

_SHARES_OF_GROUPS = {"a quarter": 0.25, "half": 0.5}


@dataclass(frozen=True, eq=False)
class TopicView:
    """One topic's top documents in each run, and which documents are relevant."""

    top: Ints
    """(runs, ranks) document numbers. A short ranking is padded with the last number."""
    relevant: Mask
    """By document number. The last is no document."""


def profile(
    topics: Sequence[TopicView], group: Ints, pooled: Mask, depths: Sequence[int]
) -> Profile:
    """Only the pool's labels are used, as a real campaign has no others."""
    depth, groups = depths[-1], len(np.unique(group[pooled]))
    owner = np.unique(group[pooled], return_inverse=True)[1]
    sizes, found, owners, relevant_owners, precision, siblings = ([] for _ in range(6))
    for topic in topics:
        documents, top = len(topic.relevant), topic.top[pooled, :depth]
        best = np.full(documents, depth)
        np.minimum.at(best, top, np.broadcast_to(np.arange(depth), top.shape))
        best[-1] = depth
        relevant = topic.relevant & (best < depth)
        sizes.append(np.cumsum(np.bincount(best, minlength=depth)))
        found.append(np.cumsum(np.bincount(best[relevant], minlength=depth)))
        brought = np.unique(top * groups + owner[:, None]) // groups
        count = np.bincount(brought, minlength=documents)
        owners.append(count[best < depth])
        relevant_owners.append(count[relevant])
        hit = relevant[topic.top]
        at_hits = np.cumsum(hit, axis=1) / np.arange(1, hit.shape[1] + 1) * hit
        precision.append(ratio(at_hits.sum(axis=1), relevant.sum()))
        siblings.append(_sibling_overlap(topic.top[:, :depth], group, documents - 1))
    figures = {f"judgments at depth {k}": sum(size[k - 1] for size in sizes) for k in depths}
    figures |= {f"relevant at depth {k}": sum(count[k - 1] for count in found) for k in depths}
    for name, share in _SHARES_OF_GROUPS.items():
        chance = _chance_of_pooling(groups, max(round(groups * share), 1))
        figures[f"judgments from {name} of the groups"] = chance[np.concatenate(owners)].sum()
        figures[f"relevant from {name} of the groups"] = chance[
            np.concatenate(relevant_owners)
        ].sum()
    ap, per_topic = np.array(precision), np.array([count[depth - 1] for count in found])
    residual = ap - ap.mean(axis=0) - ap.mean(axis=1, keepdims=True) + ap.mean()
    figures |= {
        "relevant found by one group": np.count_nonzero(np.concatenate(relevant_owners) == 1),
        "spread of relevant over topics": per_topic.std(),
        "mean AP": ap.mean(),
        "spread of AP over runs": ap.mean(axis=0).std(),
        "spread of AP over topics": ap.mean(axis=1).std(),
        "spread of AP within both": residual.std(),
        "overlap within a group": np.mean(siblings),
    }
    return {name: float(value) for name, value in figures.items()}


def _chance_of_pooling(groups: int, drawn: int) -> Floats:
    """For a pair that 0, 1, 2… groups bring: the chance that `drawn` random groups bring it."""
    missed = np.cumprod(
        np.maximum(groups - drawn - np.arange(groups), 0) / (groups - np.arange(groups))
    )
    return np.append(0, 1 - missed)


def _sibling_overlap(top: Ints, group: Ints, padding: int) -> float:
    """The share of a run's top documents that the next run of its group also has."""
    order = np.argsort(group, kind="stable")
    first = np.flatnonzero(np.diff(group[order]) == 0)
    both = np.sort(np.hstack((top[order[first]], top[order[first + 1]])), axis=1)
    shared = (both[:, 1:] == both[:, :-1]) & (both[:, 1:] != padding)
    return float(ratio(2 * np.count_nonzero(shared), np.count_nonzero(both != padding)))

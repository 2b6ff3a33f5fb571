"""How far two rankings of the same runs agree. Runs are on the last axis; higher is better."""

import numpy as np

from campaign.core.arrays import Floats, Ints, Mask

# Means that differ only by the order of their additions are ties.
_TIE = 1e-12
_COMPARED_IN_PAIRS = 200


def runs_above(scores: Floats) -> Ints:
    """For each run, how many score higher: its rank from 0, where tied runs share the best."""
    order = np.argsort(-scores, axis=-1)
    falling = np.take_along_axis(scores, order, axis=-1)
    steps = falling[..., :-1] - falling[..., 1:] > _TIE * np.abs(falling[..., 1:])
    above = np.empty(scores.shape, np.int64)
    np.put_along_axis(above, order, _tie_starts(steps), axis=-1)
    return above


def kendall_tau(reference: Ints, estimate: Ints) -> Floats:
    """τ-b between rankings from `runs_above`; NaN where either ties every run."""
    runs = reference.shape[-1]
    reference, estimate = np.broadcast_arrays(reference, estimate)
    bits = runs.bit_length()
    narrow = np.int32 if bits < 16 else np.int64
    joint = np.sort(reference.astype(narrow) << bits | estimate.astype(narrow), axis=-1)
    # A sum of ranks from 0 counts the pairs that are not tied.
    untied = reference.sum(axis=-1), estimate.sum(axis=-1)
    untied_in_both = untied[0] + untied[1] - _tie_starts(np.diff(joint) > 0).sum(axis=-1)
    discordant = _inversions(joint.reshape(-1, runs) & (1 << bits) - 1).reshape(joint.shape[:-1])
    with np.errstate(invalid="ignore"):
        tau: Floats = (untied_in_both - 2 * discordant) / np.sqrt(1.0 * untied[0] * untied[1])
    return tau


def tau_ap(reference: Ints, estimate: Ints) -> float:
    """Yilmaz, Aslam and Robertson's τ_AP, which weighs errors near the top more.

    It is the exact mean over every order of the tied runs, with one order used in both rankings.
    """
    runs = len(reference)
    if not reference.any() or not estimate.any():
        return float("nan")
    truth, guess = (ranks.astype(np.min_scalar_type(runs)) for ranks in (reference, estimate))
    ahead, truly_behind = guess < guess[:, None], truth > truth[:, None]
    right, wrong, tied_but_behind = (
        others.view(np.uint8).sum(axis=1, dtype=truth.dtype).astype(np.int64)
        for others in (
            ahead & (truth < truth[:, None]),
            ahead & truly_behind,
            (guess == guess[:, None]) & truly_behind,
        )
    )
    tied = np.bincount(estimate)[estimate]
    # A run with `estimate` runs above it and m of its ties before it weighs 1 / (estimate + m).
    harmonic = np.concatenate(([0, 0], np.cumsum(1 / np.arange(1, runs))))
    weight = harmonic[estimate + tied] - harmonic[estimate]
    weight_by_m = tied - (estimate == 0) - estimate * weight
    # A run tied with it in the reference alone comes first with chance (m + 1) / (tied + 1).
    chance = 2 * (weight_by_m + weight) / (tied + 1) - weight
    total = (
        (right - wrong) * weight
        + (estimate - right - wrong) * chance
        + (tied - 1 - 2 * tied_but_behind) * weight_by_m / np.maximum(tied - 1, 1)
    )
    return float(np.clip(round((total / tied).sum() / (runs - 1), 14), -1, 1))


def max_drop(reference: Ints, estimate: Ints) -> int:
    """The most places that any run falls."""
    return int((estimate - reference).max(initial=0))


def _tie_starts(steps: Mask) -> Ints:
    """For each place in a sorted list, where its tie starts. `steps` marks changes of value."""
    starts = np.zeros((*steps.shape[:-1], steps.shape[-1] + 1), np.int64)
    np.maximum.accumulate(steps * np.arange(1, starts.shape[-1]), axis=-1, out=starts[..., 1:])
    return starts


def _inversions(rows: Ints) -> Ints:
    """For each row, the pairs that are out of ascending order."""
    size = rows.shape[1]
    if size > _COMPARED_IN_PAIRS:
        # As in a merge sort: how far the second half moves forward when the two are merged.
        half, place = size // 2, np.arange(size, dtype=rows.dtype)
        is_second = np.sort(2 * rows + (place >= half), axis=1) & 1
        across: Ints = place[half:].sum() - (is_second * place).sum(axis=1)
        return across + _inversions(rows[:, :half]) + _inversions(rows[:, half:])
    values = np.ascontiguousarray(rows.T, np.min_scalar_type(rows.max(initial=size)))
    later_and_lower = np.zeros_like(values)
    for gap in range(1, size):
        later_and_lower[:-gap] += values[:-gap] > values[gap:]
    counts: Ints = later_and_lower.sum(axis=0, dtype=np.int64)
    return counts

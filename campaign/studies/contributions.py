"""Who helped to build the pool, and what it would be without them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from campaign.core.arrays import Ints
from campaign.core.matches import Matches
from campaign.core.problems import quoted, refusal
from campaign.core.runs import RunMetadata
from campaign.judging.assessed import Assessed

By = Literal["group", "run", "type"]


@dataclass(frozen=True, eq=False)
class Contributions:
    """Which pooled run brought which pair."""

    run_metadata: Sequence[RunMetadata]
    contributors: Sequence[int]
    matches: Sequence[Matches]
    depth: int
    final: Assessed
    judge_again: Callable[[Sequence[int], int], Assessed] | None = None
    """From contributors and a trial. Needed where the strategy judges only part of the pool."""

    def members(self, by: By) -> dict[str, list[int]]:
        members = defaultdict(list)
        for at in self.contributors:
            metadata = self.run_metadata[at]
            name = {"group": metadata.group_name, "run": metadata.name, "type": metadata.type}[by]
            if name:
                members[name].append(at)
        if not members:
            raise refusal("config", "leave_out: no pooled run has a type", "Add a `type` column.")
        return members

    def times_brought(self, runs: Sequence[int]) -> Ints:
        """For each pair of the table."""
        pairs = np.concatenate([self._brought[at] for at in self._checked(runs)])
        return np.bincount(pairs, minlength=len(self.final.paid))

    def without(self, runs: Sequence[int]) -> Assessed:
        """Drops every pair, relevant or not, that only these runs brought."""
        gone = set(self._checked(runs))
        others = [at for at in self.contributors if at not in gone]
        if self.judge_again and others:
            return self.judge_again(others, 1)
        return self.final.within((self.by_all == 0) | (self.by_all > self.times_brought(runs)))

    def only(self, runs: Sequence[int], trial: int) -> Assessed:
        if self.judge_again:
            return self.judge_again(sorted(self._checked(runs)), trial)
        return self.final.within(self.times_brought(runs) > 0)

    def _checked(self, runs: Sequence[int]) -> Sequence[int]:
        if len(runs) == 0 or not set(runs) <= set(self.contributors):
            cause = f"a study gave {quoted(repr(runs))} as pooled runs"
            raise refusal("plugin", cause, "Give one or more of the numbers in `contributors`.")
        return runs

    @cached_property
    def by_all(self) -> Ints:
        return self.times_brought(self.contributors)

    @cached_property
    def _brought(self) -> dict[int, Ints]:
        return {
            at: self.matches[at].pair[self.matches[at].rank <= self.depth]
            for at in self.contributors
        }

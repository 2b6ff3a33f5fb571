"""Work spread over threads, which NumPy and Arrow let run side by side, or over a cluster."""

import os
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from campaign.core.problems import quoted, refusal

Progress = Callable[[str, int, int], None]
"""Called with the step's name, the parts done and the parts in all."""
Finished = Generator[tuple[int, Any]]
"""Each item's position and result, in any order."""
Spread = Callable[[Callable[[Any], Any], Sequence[Any]], Finished]

# Beyond this, threads mostly wait for the interpreter, and each holds a file in memory.
_MOST_BY_DEFAULT = 8


@dataclass(frozen=True)
class Workers:
    """Where a stage's work runs, and whom to tell of its progress."""

    jobs: int | None = None
    """As in joblib, -1 is every core, and -2 all but one."""
    progress: Progress | None = None
    cluster: Spread | None = None

    def __post_init__(self) -> None:
        progress: object = self.progress
        if progress and not callable(progress):
            remedy = "Give a function of the step's name, the parts done and the parts in all."
            raise refusal("setting", f"`progress` cannot be {quoted(repr(progress))}", remedy)
        given: object = self.jobs
        if given is None:
            return
        if not isinstance(given, Integral):
            remedy = "Give a whole number, or -1 for every core."
            raise refusal("setting", f"`jobs` cannot be {quoted(repr(given))}", remedy)
        jobs = int(given)
        if jobs < 0:
            jobs = max((os.cpu_count() or 1) + 1 + jobs, 1)
        object.__setattr__(self, "jobs", jobs)

    def map[Item, Result](
        self, step: str, work: Callable[[Item], Result], items: Sequence[Item]
    ) -> list[Result]:
        """Results in the order of `items`, however many threads there are."""
        return self._gathered(step, self._on_threads(work, items), len(items))

    def repeat[Item, Result](
        self, step: str, work: Callable[[Item], Result], items: Sequence[Item]
    ) -> list[Result]:
        """`map` for simulations, which go to the cluster if there is one.

        `work` is sent once, with all that it refers to. Items and results should be small.
        """
        return self._gathered(step, (self.cluster or self._on_threads)(work, items), len(items))

    def _on_threads(self, work: Callable[[Any], Any], items: Sequence[Any]) -> Finished:
        if self.jobs == 1 or len(items) < 2:
            yield from enumerate(map(work, items))
            return
        pool = ThreadPoolExecutor(self.jobs or min(os.cpu_count() or 1, _MOST_BY_DEFAULT))
        try:
            yield from enumerate(pool.map(work, items))
        finally:
            pool.shutdown(cancel_futures=True)

    def _gathered(self, step: str, finished: Finished, count: int) -> list[Any]:
        results = [None] * count
        with closing(finished):
            for done, (at, result) in enumerate(finished, 1):
                results[at] = result
                if self.progress:
                    self.progress(step, done, count)
        return results


SERIAL = Workers(jobs=1)

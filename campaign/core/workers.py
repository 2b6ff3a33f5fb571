"""Work spread over threads, which NumPy and Arrow let run side by side."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

Progress = Callable[[str, int, int], None]
"""Called with the step's name, the parts done and the parts in all."""

# Beyond this, threads mostly wait for the interpreter, and each holds a file in memory.
_MOST_BY_DEFAULT = 8


@dataclass(frozen=True)
class Workers:
    jobs: int | None = None
    progress: Progress | None = None

    def map(self, step: str, work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """Results in the order of `items`, however many threads there are."""
        pool = ThreadPoolExecutor(self.jobs or min(os.cpu_count() or 1, _MOST_BY_DEFAULT))
        results = []
        try:
            for result in pool.map(work, items):
                results.append(result)
                if self.progress:
                    self.progress(step, len(results), len(items))
        finally:
            pool.shutdown(cancel_futures=True)
        return results


SERIAL = Workers(jobs=1)

"""The same calls on this machine's cores or on a Dask cluster, with shared data sent once."""

import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

import cloudpickle
import joblib

from campaign.core.problems import missing_extra, quoted, refusal

Result = TypeVar("Result")

_CONNECT_SECONDS = 10


def spread(
    work: Callable[..., Result],
    shared: object,
    calls: Sequence[tuple[Any, ...]],
    jobs: int | None,
    scheduler: str | None,
) -> Iterator[Result]:
    """`work(shared, *call)` for each call, in the order that they finish."""
    if scheduler:
        yield from _on_dask(work, shared, calls, scheduler)
    elif jobs == 1 or len(calls) < 2:
        yield from (work(shared, *call) for call in calls)
    else:
        with tempfile.TemporaryDirectory() as scratch:
            joblib.dump(shared, file := Path(scratch, "shared"))
            parallel = joblib.Parallel(jobs or -1, return_as="generator_unordered", batch_size=1)
            yield from parallel(joblib.delayed(_from_file)(work, file, call) for call in calls)


def _from_file(work: Callable[..., Result], file: Path, call: tuple[Any, ...]) -> Result:
    return work(_loaded(file), *call)


@lru_cache(maxsize=1)
def _loaded(file: Path) -> object:
    return joblib.load(file)


def _on_dask(
    work: Callable[..., Result], shared: object, calls: Sequence[tuple[Any, ...]], address: str
) -> Iterator[Result]:
    with missing_extra("--scheduler", "dask"):
        from distributed import Client, as_completed
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        cause = f"no Dask scheduler answers at {quoted(address)}: {error}"
        raise refusal("scheduler", cause, "Start one with `dask scheduler`.") from None
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        # A task rather than scattered data, so that the cluster can make it again if workers die.
        # Pickled here, so that Dask does not search the data and the calls for its own objects.
        data = client.submit(cloudpickle.loads, cloudpickle.dumps(shared), key=f"shared-{uuid4()}")
        futures = [
            client.submit(_unpacked, work, data, cloudpickle.dumps(call), pure=False)
            for call in calls
        ]
        for future in as_completed(futures, loop=client.loop):
            yield future.result()


def _unpacked(work: Callable[..., Result], shared: object, call: bytes) -> Result:
    return work(shared, *cloudpickle.loads(call))

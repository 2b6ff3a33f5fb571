"""Work in other processes: on this machine's cores, or on a Dask cluster."""

import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext
from functools import cached_property, lru_cache, partial
from pathlib import Path
from pickle import PicklingError
from typing import Any
from uuid import uuid4

import cloudpickle
from threadpoolctl import threadpool_limits

from campaign.core.problems import missing_extra, quoted, refusal
from campaign.core.signals import children_outlast_hangup, uninterrupted
from campaign.core.workers import Finished, Progress, Workers

Work = Callable[[Any], Any]
_CONNECT_SECONDS = 10


@contextmanager
def executor(
    jobs: int | None, progress: Progress | None, scheduler: str | None
) -> Iterator[Workers]:
    """Workers, with the cluster at `scheduler` if that is given."""
    # The work is already spread over threads, and BLAS's own would only spin beside them.
    with (
        threadpool_limits(1, "blas"),
        _connected(scheduler) if scheduler else nullcontext() as client,
    ):
        yield Workers(jobs, progress, partial(_on_cluster, client) if client else None)


def _connected(scheduler: str) -> Any:
    with missing_extra("--scheduler", "dask"):
        from distributed import Client
    try:
        return Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        cause = f"no Dask scheduler answers at {quoted(scheduler)}: {error}"
        raise refusal("scheduler", cause, "Start one with `dask scheduler`.") from None


def in_processes(work: Work, items: Sequence[Any], workers: Workers) -> Finished:
    """For work that threads would not speed up. Results come as they finish."""
    import joblib

    if workers.cluster:
        yield from workers.cluster(work, items)
    elif workers.jobs == 1 or len(items) < 2:
        yield from enumerate(map(work, items))
    else:
        with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
            # joblib warns of the work that it drops when a sweep is stopped.
            warnings.filterwarnings("ignore", r"\d+ tasks", UserWarning)
            (file := Path(scratch, "work")).write_bytes(pickled(work))
            calls = (joblib.delayed(_from_file)(file, *each) for each in enumerate(items))
            pool = joblib.Parallel(
                workers.jobs or -1, return_as="generator_unordered", batch_size=1
            )
            with ExitStack() as stack:
                # A signal while the workers start would leave some of them running for good.
                with uninterrupted(), children_outlast_hangup():
                    finished = stack.enter_context(closing(pool(calls)))
                yield from finished


def pickled(value: object) -> bytes:
    try:
        return bytes(cloudpickle.dumps(value))
    except (TypeError, PicklingError) as error:
        cause = f"a plugin's function cannot be sent to another process: {error}"
        raise refusal("plugin", cause, "Keep open files and locks out of its globals.") from None


def _unpickled(packed: bytes) -> Work:
    work: Work = cloudpickle.loads(packed)
    return work


def _from_file(file: Path, at: int, item: object) -> tuple[int, Any]:
    return at, _read(file)(item)


@lru_cache(maxsize=1)
def _read(file: Path) -> Work:
    return _unpickled(file.read_bytes())


def _on_cluster(client: Any, work: Work, items: Sequence[Any]) -> Finished:
    from distributed import as_completed

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        # A task rather than scattered data, so that the cluster can make it again if workers die.
        shared = client.submit(_Parcel, pickled(work), key=f"shared-{uuid4()}")
    # Pickled here, so that Dask does not search the items for objects of its own.
    packed = enumerate(map(cloudpickle.dumps, items))
    futures = [client.submit(_Parcel.call, shared, *each, pure=False) for each in packed]
    for future in as_completed(futures, loop=client.loop):
        yield future.result()


class _Parcel:
    """Work that travels between Dask's workers as bytes, and that each of them unpacks once."""

    def __init__(self, packed: bytes) -> None:
        self._packed = packed

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return _Parcel, (self._packed,)

    @cached_property
    def _work(self) -> Work:
        return _unpickled(self._packed)

    def call(self, at: int, item: bytes) -> tuple[int, Any]:
        return at, self._work(cloudpickle.loads(item))

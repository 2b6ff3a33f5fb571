"""Requests to stop (Ctrl+C, SIGTERM and SIGHUP), for work that must not leave a mess."""

import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

# Windows has no SIGHUP.
_FATAL = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def uninterrupted() -> Iterator[None]:
    """A request to stop waits until the end of this block, which should be short."""
    received: list[int] = []
    try:
        with _handled([signal.SIGINT, *_FATAL], lambda number, _: received.append(number)):
            yield
    finally:
        if received:
            signal.raise_signal(received[0])


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """SIGTERM and SIGHUP end the program by SystemExit, so that `finally` blocks can tidy up."""
    stopping = False

    def stop(number: int, _: object) -> None:
        nonlocal stopping
        if not stopping:  # a second signal would cut the tidying short
            stopping = True
            raise SystemExit(128 + number)

    # Only default handlers are replaced. A program's own stay, and so does `nohup`'s.
    with _handled([each for each in _FATAL if signal.getsignal(each) == signal.SIG_DFL], stop):
        yield


@contextmanager
def children_outlast_hangup() -> Iterator[None]:
    """Processes started in this block do not get SIGHUP, so their parent can stop them in order."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _handled(numbers: Iterable[int], handler: Callable[[int, object], None]) -> Iterator[None]:
    before = {}
    try:
        # Python lets only the main thread handle signals, and cannot restore a handler set in C.
        if threading.current_thread() is threading.main_thread():
            for number in numbers:
                if signal.getsignal(number) is not None:
                    before[number] = signal.signal(number, handler)
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)

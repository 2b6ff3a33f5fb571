"""Settings for a process that runs one command and ends. A library must not make them."""

import atexit
import gc
import os
import sys
lazy import ctypes
lazy import platform

# M_TRIM_THRESHOLD, M_TOP_PAD and M_MMAP_THRESHOLD, in bytes.
_MALLOC_SETTINGS = {-1: 1 << 30, -2: 1 << 26, -3: 1 << 30}


def prepare_process() -> None:
    # The work is already spread over threads, and idle BLAS threads would spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Collecting garbage during the imports, and at exit, is wasted time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the caller, as with `>&-`
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
        # The same bytes on every system: Windows would use its code page, and end lines in CR LF.
        getattr(sys, name).reconfigure(encoding="utf-8", errors="replace", newline="\n")


def keep_freed_memory() -> None:
    """glibc hands each large array back to the system, and the next then faults in every page."""
    if platform.libc_ver()[0] == "glibc":
        for setting, size in _MALLOC_SETTINGS.items():
            ctypes.CDLL(None).mallopt(setting, size)

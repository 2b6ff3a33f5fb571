"""Plan, run and replay TREC-style evaluation campaigns."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from campaign.api import (
        InputError,
        assessor_model,
        evaluate,
        measure,
        run,
        save,
        strategy,
        sweep,
    )

__version__ = "0.1.0"
__all__ = [
    "InputError",
    "assessor_model",
    "evaluate",
    "measure",
    "run",
    "save",
    "strategy",
    "sweep",
]


def __getattr__(name: str) -> object:
    """The API loads on first use, so that `campaign --help` does not wait for NumPy."""
    if name not in __all__:
        raise AttributeError(f"module 'campaign' has no attribute {name!r}")
    from campaign import api

    return getattr(api, name)

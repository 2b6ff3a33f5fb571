"""Plan, run and replay TREC-style evaluation campaigns."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from campaign.api import *  # noqa: F403

__version__ = "0.1.0"

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """The API loads on first use, so that `campaign --help` does not wait for NumPy."""
        api = import_module("campaign.api")
        if name not in ("__all__", *api.__all__):
            raise AttributeError(f"module 'campaign' has no attribute {name!r}")
        return getattr(api, name)

    def __dir__() -> list[str]:
        return [*globals(), *import_module("campaign.api").__all__]

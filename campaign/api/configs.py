"""Configs, from a file or a dict."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from campaign.api import arguments
from campaign.config import loading
from campaign.config.loading import Config
lazy from campaign.api.data import AnyPath
lazy from campaign.output import demo

type AnyConfig = AnyPath | Mapping[str, Any] | Config
"""A YAML file, a dict with the same keys, or a config that is loaded already."""


def load_config(config: AnyConfig) -> Config:
    """A file's paths are relative to the file, and a dict's to the working folder."""
    if isinstance(config, Config):
        return config
    if isinstance(config, Mapping):
        return loading.config_from_dict(config)
    return loading.load_config(arguments.path("config", config))


def demo_config() -> Path:
    """The config that `campaign demo` runs."""
    return demo.demo_config()

"""The studies that plugins have added. Apart from `registry`, so that listing them loads none."""

from typing import Any

from campaign.core.registry import Registry

added_studies = Registry[Any]("study")

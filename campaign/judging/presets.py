"""Assessors whose errors were measured, each with its source."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Preset:
    """An assessor model with measured settings."""

    model: str
    parameters: Mapping[str, object]
    source: str


PRESETS = {
    "laboratory": Preset(
        "flip",
        {"miss": 0.23, "false_alarm": 0.27},
        "Smucker and Clarke's (2012) laboratory searchers, against NIST.",
    ),
    "researcher": Preset(
        "confusion",
        {
            "matrix": [
                [0.864, 0.105, 0.02, 0.011],
                [0.549, 0.265, 0.137, 0.048],
                [0.329, 0.261, 0.281, 0.129],
                [0.334, 0.249, 0.245, 0.172],
            ]
        },
        "Eight researchers who judged TREC Deep Learning 2019 passages again (Parry et al. 2025), "
        "against NIST. Grades 0–3.",
    ),
    "llm": Preset(
        "confusion",
        {
            "matrix": [
                [0.759, 0.184, 0.044, 0.013],
                [0.47, 0.371, 0.127, 0.032],
                [0.234, 0.347, 0.334, 0.085],
                [0.122, 0.332, 0.247, 0.3],
            ]
        },
        "The model-labelled set willia-umbrela1 of LLMJudge 2024, against NIST. Grades 0–3.",
    ),
}

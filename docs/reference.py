"""Rewrites the generated tables of the docs from the registries."""

import re
from pathlib import Path

import campaign
from campaign.api.reference import measure_rows, registry_rows
from campaign.judging.presets import PRESETS


def tables() -> dict[str, list[tuple[str, ...]]]:
    presets = [(f"`{name}`", f"`{each.model}`", each.source) for name, each in PRESETS.items()]
    return {
        "measures": [("Names", "Parameters", "Definition"), *measure_rows()],
        "strategies": [("Name", "Settings", "Judges"), *registry_rows(campaign.strategy)],
        "assessors": [("Model", "Settings", ""), *registry_rows(campaign.assessor_model)],
        "presets": [("Preset", "Model", "Source"), *presets],
    }


def refreshed(page: str) -> str:
    def table(match: re.Match) -> str:
        header, *rows = (f"| {' | '.join(row)} |" for row in tables()[match[2]])
        return "\n".join([match[1], header, "|---|---|---|", *rows, match[3]])

    return re.sub(r"(<!-- generated: (\w+) -->).*?(<!-- end -->)", table, page, flags=re.DOTALL)


if __name__ == "__main__":
    for path in Path(__file__).parent.glob("*.md"):
        path.write_text(refreshed(path.read_text("utf-8")), "utf-8", newline="\n")

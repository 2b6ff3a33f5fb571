"""What the unpooled study found."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

from campaign.core.problems import counted
from campaign.render.blocks import Block, Paragraph, Table, decimal
from campaign.studies.context import TrackFacts
from campaign.studies.findings import BRIEF_ROWS, Findings, Stored, records_of


@dataclass(frozen=True)
class UnpooledRun:
    """A run's scores, estimates of what they miss, and the price of judging its holes."""

    run: str
    group: str
    judged: float
    map: float
    bpref: float
    condensed_map: float
    corrected_map: float
    """Webber and Park (2009): plus the mean loss of pooled runs left out as this one is."""
    ndcg: float
    bootstrapped_ndcg: float
    bootstrapped_low: float
    bootstrapped_high: float
    truth_map: float | None
    holes: int
    """Unjudged pairs within the pool's depth."""
    hours: float
    cost: float | None


@dataclass(frozen=True, eq=False)
class UnpooledFindings(Findings):
    """How well the judgments serve each run outside the pool."""

    track: TrackFacts
    cutoff: int
    runs: list[UnpooledRun]

    def sentences(self) -> Iterator[str]:
        if not self.runs:
            yield "Every run is pooled, so the unpooled study has none to look at."
            return
        worst = min(self.runs, key=lambda run: run.judged)
        judged = fmean(run.judged for run in self.runs)
        yield (
            f"Over {counted(len(self.runs), 'unpooled run')}, {judged:.0%} of the top ranks are "
            f"judged. {worst.run} has least, {worst.judged:.0%}; judging its holes to the pool's "
            f"depth takes {self.track.price(worst.holes, worst.hours, worst.cost)}."
        )

    def tables(self, *, brief: bool) -> Iterator[Block]:
        if not self.runs:
            return
        columns = {
            "judged": f"judged@{self.cutoff}",
            "map": "MAP",
            "corrected_map": "Corrected",
            "condensed_map": "AP'",
            "bpref": "bpref",
            "ndcg": f"nDCG@{self.cutoff}",
            "bootstrapped_ndcg": "Bootstrapped",
        }
        rows = [
            [
                run.run,
                *(decimal(getattr(run, name)) for name in columns),
                f"{run.holes:,}",
                decimal(run.hours, 1),
            ]
            for run in sorted(self.runs, key=lambda run: run.judged)[
                : BRIEF_ROWS if brief else None
            ]
        ]
        yield Table(["Run", *columns.values(), "Holes", "Hours"], rows, sortable=True)
        yield Paragraph(
            "Corrected and Bootstrapped are estimates. unpooled.csv has every such run."
        )

    def stored(self) -> Stored:
        return Stored(tables={"unpooled": records_of(UnpooledRun, self.runs)})

"""A ledger's records as a track's labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from campaign.config.models import Track
from campaign.core.arrays import Ints
from campaign.core.judge import Judgments
from campaign.core.pairs import Pairs
from campaign.core.problems import Problem, counted, listing, notice
from campaign.core.qrels import Qrels
from campaign.core.records import ORGANISER, Record
from campaign.judging.cost import Meter
from campaign.judging.loop import Desk
from campaign.judging.worklog import Logged, Worklog


@dataclass(frozen=True, eq=False)
class LedgerLabels:
    """The worklog as it stood at one moment."""

    worklog: Worklog
    table: Pairs
    pair: Ints
    logged: Logged

    @classmethod
    def of(cls, worklog: Worklog) -> Self:
        return cls(worklog, *worklog.whole())

    @classmethod
    def from_records(cls, track: Track, topics: tuple[str, ...], records: list[Record]) -> Self:
        judging = track.judging
        names = [] if judging.open_panel else [assessor.name for assessor in judging.assessors]
        worklog = Worklog(topics, names, track.relevance.map)
        worklog.add(records)
        return cls.of(worklog)

    def judgments(self, desk: Desk) -> Judgments:
        """On the desk's table, which holds every answered pair."""
        return self.logged.priced(desk.table.locate(self.table)[self.pair], desk.meter)

    def qrels(self, track: Track) -> Qrels:
        judging = track.judging
        desk = Desk(self.table, Meter(judging.cost), judging.panel.merge, track.relevance.threshold)
        return desk.assess(self.logged.priced(self.pair, desk.meter)).qrels

    def notices(self, file: str) -> Iterator[Problem]:
        if strays := self.worklog.strays:
            cause = (
                f"{counted(strays.total(), 'record')} of topics that the track does not have: "
                f"{listing(list(strays))}"
            )
            yield notice("stray-records", cause, "They are kept, but not scored or priced.", file)


def team_size(track: Track, worklog: Worklog) -> int:
    """Those whom the config lists; without a list, the people who have judged."""
    if not track.judging.open_panel:
        return len(track.judging.assessors)
    people = [
        who
        for who, trail in worklog.trails.items()
        if who != ORGANISER and any(worklog.answers[k][who].record.origin != "model" for k in trail)
    ]
    return max(len(people), 1)

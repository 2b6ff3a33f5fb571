"""A ledger's records as a track's judgments."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from campaign.config.models import Track
from campaign.core.arrays import Ints
from campaign.core.judge import Judgments
from campaign.core.pairs import Pairs
from campaign.core.problems import Problem, counted, listing, notice
from campaign.core.qrels import Qrels
from campaign.core.records import ORGANISER, Record
from campaign.judging.assessed import Assessed
from campaign.judging.cost import Meter
from campaign.judging.loop import JudgingLoop
from campaign.judging.usage import Usage
from campaign.judging.worklog import Logged, Worklog, interned


@dataclass(frozen=True, eq=False)
class LedgerLabels:
    """The worklog as it stood at one moment."""

    worklog: Worklog
    table: Pairs
    pair: Ints
    logged: Logged

    @classmethod
    def of(cls, worklog: Worklog) -> Self:
        table, pair = interned(worklog.topics, list(worklog.answers))
        return cls(worklog, table, pair, worklog.logged(worklog.answers))

    @classmethod
    def from_records(cls, track: Track, topics: tuple[str, ...], records: list[Record]) -> Self:
        judging = track.judging
        names = [] if judging.open_panel else [assessor.name for assessor in judging.assessors]
        worklog = Worklog(topics, names, track.relevance.map)
        worklog.add(records)
        return cls.of(worklog)

    def judgments(self, loop: JudgingLoop) -> Judgments:
        """On the loop's table, which holds every answered pair."""
        return self.logged.priced(loop.table.locate(self.table)[self.pair], loop.meter)

    def assessed(self, loop: JudgingLoop) -> Assessed:
        """With the cost of all the work, also of that which left nothing in the qrels."""
        log = self.worklog
        sunk = Usage.zeros(len(log.work))
        for (who, topic), work in log.sunk().items():
            sunk[topic] += loop.meter.usage_of(log.names[who], *vars(work).values())
        return replace(loop.assess(self.judgments(loop)), sunk=sunk)

    def qrels(self, track: Track, owner: Ints | None) -> Qrels:
        judging, threshold = track.judging, track.relevance.threshold
        loop = JudgingLoop(self.table, Meter(judging.cost), judging.panel.merge, threshold, owner)
        return loop.assess(self.logged.priced(self.pair, loop.meter)).qrels

    def notices(self, file: str) -> Iterator[Problem]:
        if strays := self.worklog.strays:
            cause = (
                f"{counted(strays.total(), 'record')} of topics that the track does not have: "
                f"{listing(list(strays))}"
            )
            yield notice("stray-records", cause, "They are paid for, but not scored.", file)


def team_size(track: Track, worklog: Worklog) -> int:
    """Those whom the config lists; without a list, the people who have done any work."""
    if not track.judging.open_panel:
        return len(track.judging.assessors)
    people = [
        who
        for who, topics in worklog.work_of.items()
        if who != ORGANISER and any(work.judgments for work in topics.values())
    ]
    return max(len(people), 1)

"""What a study hands to the report and the output folder, and the thresholds of its verdicts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields

from campaign.core.problems import Problem, quoted, refusal
from campaign.core.tabular import Row
from campaign.render.blocks import Block, Card
from campaign.render.figures import Figure

SAFE_TAU = 0.9
FEW_TOPICS = 25
FEW_RUNS = 10
DENSE = 1 / 3
"""Above this share of relevant judgments, a topic probably has many more unfound."""
TOLERATED_MEAN_LOSS = 0.02
"""Of their score, for left-out runs. TREC-8, the usual example of a reusable pool, has 0.008."""
BRIEF_ROWS = 5
"""How much of a study's long table a terminal shows."""

Records = tuple[Sequence[str], Iterable[Row]]
"""The names of a table's columns, and its rows."""


@dataclass(frozen=True)
class Stored:
    """What a study adds to the output folder."""

    tables: Mapping[str, Records] = field(default_factory=dict)
    """Each becomes NAME.csv."""
    keys: Mapping[str, object] = field(default_factory=dict)
    """Of the track, in results.json."""
    findings: Mapping[str, object] = field(default_factory=dict)
    """Keys of the track's `findings` there."""

    def __post_init__(self) -> None:
        tables: Mapping[str, object] = self.tables
        for name, table in tables.items():
            if not (isinstance(table, tuple | list) and len(table) == 2):
                remedy = "Give a pair: the columns' names, and the rows."
                raise refusal("plugin", f"a study's table {quoted(name)} cannot be read", remedy)


class Findings:
    """What a study found, in each form that is shown or stored. A study gives those that it has."""

    def cards(self) -> Iterable[Card]:
        """For the top of the page."""
        return ()

    def sentences(self) -> Iterable[str]:
        return ()

    def remarks(self) -> Iterable[str]:
        """Lesser findings, which follow the sentences of all the studies in its part."""
        return ()

    def charts(self) -> Iterable[Figure]:
        return ()

    def tables(self, *, brief: bool) -> Iterable[Block]:
        """With their legends. `brief` is for a terminal."""
        return ()

    def caveats(self) -> Iterable[str]:
        """What the Method section must add about this track."""
        return ()

    def notices(self) -> Iterable[Problem]:
        return ()

    def stored(self) -> Stored:
        return Stored()


def records_of(kind: type, records: Iterable[object]) -> Records:
    """A column for each field of a dataclass."""
    names = [column.name for column in fields(kind)]
    return names, ([*vars(record).values()] for record in records)

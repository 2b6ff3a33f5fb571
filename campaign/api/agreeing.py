"""How far several sets of judgments agree."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path

from campaign.api import arguments
from campaign.api.data import Data, load_qrels
from campaign.api.notices import warn
from campaign.core.arrays import Floats
from campaign.core.problems import refusal
from campaign.core.qrels import Qrels
from campaign.core.tabular import Row, Tabular
from campaign.evaluation.agreement import compare_qrels, confusion_of
from campaign.formats.qrels import parse_qrels
from campaign.formats.source import read_source
from campaign.judging.agreement import Agreement

_FIGURES = ("kappa", "binary_kappa", "overlap")


@dataclass(frozen=True)
class QrelsAgreement(Agreement, Tabular):
    """A row for each two of some qrels, and a last one for them all."""

    names: list[str]

    def records(self) -> tuple[Sequence[str], Iterable[Row]]:
        rows: list[Row] = []
        for pair in self.pairs:
            figures = (getattr(pair, name) for name in _FIGURES)
            names = self.names[pair.first], self.names[pair.second]
            rows.append([*names, pair.shared, *figures, None])
        rows.append(["all", "all", self.shared, *map(self.mean, _FIGURES), self.alpha])
        return ("first", "second", "pairs", *_FIGURES, "alpha"), rows


@dataclass(frozen=True, eq=False)
class Confusion(Tabular):
    """For each grade of a reference, the shares in which other labels grade it."""

    matrix: Floats
    """(grades, grades)."""

    def records(self) -> tuple[Sequence[str], Iterable[Row]]:
        rows = ([grade, *row] for grade, row in enumerate(self.matrix.tolist()))
        return ["grade", *map(str, range(len(self.matrix)))], rows


def agreement(*qrels: Data | Qrels, threshold: int = 1) -> QrelsAgreement:
    """κ, overlap and α: `agreement(first, second)`, or from a list or `{name: qrels}`."""
    threshold = arguments.whole_number("threshold", threshold)
    given = qrels[0] if len(qrels) == 1 else qrels
    if isinstance(given, Mapping):
        named = [(str(name), each) for name, each in given.items()]
    else:
        listed = enumerate(arguments.one_or_more(given), 1)
        named = [(_name(each, f"qrels{number}"), each) for number, each in listed]
    if len(named) < 2:
        raise refusal("setting", "there are no two qrels to compare", "Give two or more.")
    loaded = [_read(each, name)[0] for name, each in named]
    found = compare_qrels(loaded, threshold)
    return QrelsAgreement(**vars(found), names=[name for name, _ in named])


def confusion(reference: Data | Qrels, labels: Data | Qrels) -> Confusion:
    """How `labels` grade the pairs of each grade in `reference`."""
    read = _read(reference, "the reference"), _read(labels, "labels")
    matrix, notices = confusion_of([qrels for qrels, _ in read], [name for _, name in read])
    warn(notices)
    return Confusion(matrix)


def _name(qrels: object, otherwise: str) -> str:
    return fspath(qrels) if isinstance(qrels, str | PathLike) else otherwise


def _read(qrels: Data | Qrels, name: str) -> tuple[Qrels, str]:
    """With its name for a message. A file's notices are about scoring, so they are not given."""
    if isinstance(qrels, str | PathLike):
        source = read_source(Path(qrels))
        return parse_qrels(source)[0], source.name
    return load_qrels(qrels), name

"""A track that people judge: its progress, and judgments in and out of its ledger."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import astuple, dataclass, fields
from datetime import datetime
from functools import cached_property
from os import PathLike
from pathlib import Path

from campaign.api import arguments
from campaign.api.configs import AnyConfig, load_config
from campaign.api.data import AnyPath, Data, as_csv
from campaign.api.notices import warn, warn_that
from campaign.config.loading import Config
from campaign.core.problems import counted, quoted, refusal, suggestion
from campaign.core.qrels import Qrels
from campaign.core.records import ORGANISER, Origin
from campaign.core.tabular import DataTable, Row, Tabular
from campaign.core.workers import Progress, Workers
from campaign.formats.ledger import read_ledger
from campaign.formats.links import read_entries
from campaign.formats.qrels import format_qrels
from campaign.formats.sheets import (
    MAX_SECONDS,
    SHEET_COLUMNS,
    is_fragile_in_csv,
    read_import,
    read_time,
)
from campaign.formats.source import Source
from campaign.formats.tables import format_csv
from campaign.ledger.assignments import Assignments, Receipt, Withdrawn
from campaign.ledger.backups import export_table
from campaign.ledger.importing import Imported, import_judgments
from campaign.ledger.links import Links
from campaign.ledger.live import LiveTrack, ledger_spec
from campaign.ledger.sheet import sheet_rows
from campaign.ledger.status import Status, TopicStatus, status_of
from campaign.ledger.status_report import status_report
from campaign.output.inputs import Inputs
from campaign.output.output_file import OutputFile
from campaign.render.blocks import Block
lazy from campaign.api.sessions import Session
lazy from campaign.formats.workbook_writing import sheet_workbook


@dataclass(frozen=True)
class LedgerStatus(Status, Tabular):
    """Where the judging stands, with a row for each topic."""

    def records(self) -> tuple[Sequence[str], Iterable[Row]]:
        return [each.name for each in fields(TopicStatus)], map(astuple, self.topics)

    def report(self) -> Iterator[Block]:
        return status_report(self)


class Ledger:
    """The ledger of a config's track. `track` is needed if several have one.

    The runs are read once, when first needed. Each call sees every record made so far, by any
    process, and leaves no file open. Threads should share a `session`, not this object.
    """

    def __init__(
        self, config: AnyConfig, track: str | None = None, *, progress: Progress | None = None
    ) -> None:
        self._given, self._name, self.progress = config, track, progress
        self._read: LiveTrack | None = None

    def status(self) -> LedgerStatus:
        """Progress, spend, each assessor's work, disagreements, imports and withdrawals."""
        track = self._track()
        found = status_of(track)
        _warn_once(track)
        return LedgerStatus(**vars(found))

    def import_judgments(
        self,
        source: Data | Qrels,
        assessor: str | None = None,
        *,
        model_labelled: bool = False,
        outside_pool: bool = False,
        dry_run: bool = False,
    ) -> Imported:
        """Add a filled sheet, qrels or an export: all of it or none, and each judgment once."""
        lines = _to_import(source)
        done = import_judgments(
            self._track(),
            lines,
            assessor,
            model_labelled=model_labelled,
            outside_pool=outside_pool,
            dry_run=dry_run,
        )
        warn_that(*map(str, done.notices))
        return done

    def export(
        self,
        output: AnyPath | None = None,
        *,
        assessor: str | None = None,
        current: bool = False,
        full: bool = False,
        force: bool = False,
    ) -> DataTable:
        """The records. It reads no run, so they can be got out whatever else is broken.

        `current` keeps only the answers that stand. `full` has all that a backup needs.
        """
        file = self._output(output, force, refused=(".xls", ".ods", ".xlsx"))
        records = read_ledger(ledger_spec(self._config, self._name).ledger_path)[0]
        table = export_table(records, assessor, current=current, full=full)
        if file:
            file.write(_for_excel(table))
        return table

    def sheet(
        self,
        output: AnyPath | None = None,
        *,
        assessor: str | None = None,
        topics: str | Iterable[str] | None = None,
        limit: int | None = None,
        allow_missing: bool = False,
        force: bool = False,
    ) -> DataTable:
        """The pairs still to judge, to fill in. With an `assessor`, they are held for them."""
        limit = None if limit is None else arguments.whole_number("limit", limit, 1, 2**63)
        file, track = self._output(output, force, refused=(".xls", ".ods")), self._track()
        name = assessor and track.assessor(assessor)
        texts = track.texts(self._workers, allow_missing=allow_missing)
        rows = sheet_rows(track, texts, name, _ids(topics), limit)
        table = DataTable(SHEET_COLUMNS, rows)
        is_workbook = file is not None and file.path.suffix.lower() == ".xlsx"
        if file and is_workbook:
            file.write(sheet_workbook(rows, track.settings.grades, track.guidelines))
        elif file:
            file.write(_for_excel(table))
        _warn_once(track)
        warn_that(*_sheet_notices(track, rows, name, is_workbook))
        return table

    def withdraw(
        self,
        assessor: str,
        *,
        topics: str | Iterable[str] | None = None,
        since: str | datetime | None = None,
    ) -> Withdrawn:
        """Stop an assessor's answers from counting. Their pairs return to the queue."""
        start = checked_time(since) if since else None
        with self._to_correct() as assignments:
            return assignments.withdraw_answers(assessor, _ids(topics), start)

    def withdraw_import(self, number: int) -> Withdrawn:
        """Make an import count as never made. `status().imports` has the numbers."""
        with self._to_correct() as assignments:
            return assignments.withdraw_import(number)

    def take_back(self, number: int) -> Withdrawn:
        """End a withdrawal, so that its answers count again."""
        with self._to_correct() as assignments:
            return assignments.take_back(number)

    def recall(self, assessor: str) -> int:
        """Return the pairs on an assessor's sheets to the queue, and say how many they were."""
        with self._assignments() as assignments:
            return assignments.recall_sheets(assignments.track.assessor(assessor))

    def hand(self, assessor: str, size: int = 1) -> list[tuple[str, str]]:
        """The topics and documents to judge next, held for the assessor for a while."""
        size = arguments.whole_number("size", size)
        with self._assignments() as assignments:
            keys = assignments.hand(assignments.track.assessor(assessor), size)
            return [(assignments.track.topics[topic].id, docid) for topic, docid in keys]

    def answer(
        self,
        assessor: str,
        topic: str,
        docid: str,
        grade: int | None,
        *,
        seconds: float | None = None,
        note: str = "",
    ) -> Receipt:
        """Record a person's grade, or None for "cannot judge". It is on disk when this returns."""
        worked = None if seconds is None else arguments.number("seconds", seconds)
        if worked is not None and not 0 <= worked <= MAX_SECONDS:
            raise arguments.bad_argument("seconds", seconds, f"a number from 0 to {MAX_SECONDS:,}")
        with self._assignments() as assignments:
            track = assignments.track
            if grade is not None:
                grade = arguments.whole_number("grade", grade, 0)
                if grade not in track.settings.grades:
                    wanted = f"one of {sorted(track.settings.grades)}, or None"
                    raise arguments.bad_argument("grade", grade, wanted)
            key = assignments.key(str(topic), str(docid), "Answer a pair that `hand` gave.")
            return assignments.answer(track.assessor(assessor), key, grade, worked, str(note))

    def assessor(self, name: str) -> str:
        """The name as the config or the ledger spells it. Refuses one who may not judge."""
        return self._track().assessor(name)

    def session(self, origin: Origin = "terminal", *, allow_missing: bool = False) -> Session:
        """The ledger held open with its documents, for an interface to judge in. Close it."""
        track = self._track()
        texts = track.texts(self._workers, allow_missing=allow_missing)
        _warn_once(track)
        self._read = None  # the session now keeps this track up to date, and nothing else may
        return Session(track, origin, texts, self._config.campaign.name)

    def link_holders(
        self, invited: Sequence[str] = (), renewed: Sequence[str] = ()
    ) -> tuple[list[str], list[str]]:
        """Who gets a link to the judging pages, and the `renewed` among them, as they are spelt.

        Where the config lists nobody, it is whoever is `invited` or was ever given a link.
        """
        track = self._track()
        named = [track.assessor(name) for name in invited]
        listed = [each.name for each in track.settings.assessors]
        if track.settings.open_panel:
            linked = [name for name in [*read_entries(track.path), *named] if name != ORGANISER]
            listed = linked or listed
        spelt = {name.casefold(): track.spelt(name) for name in reversed(listed)}
        names = [ORGANISER, *dict.fromkeys(spelt[name.casefold()] for name in listed)]
        renewed = [track.spelt(name) for name in renewed]
        for unknown in sorted(set(renewed) - set(names)):
            raise refusal("assessor", f"{quoted(unknown)} has no link", suggestion(unknown, names))
        return names, renewed

    def links(self, site_url: str, names: Sequence[str], renewed: Sequence[str] = ()) -> Links:
        """Secret links for the `link_holders`. The old links of the `renewed` stop at once."""
        links = Links((self._read or self._track()).path, names, site_url)
        for name in renewed:
            links.renew(name)
        return links

    @property
    def _workers(self) -> Workers:
        return Workers(None, self.progress)

    @cached_property
    def _config(self) -> Config:
        return load_config(self._given)

    def _track(self) -> LiveTrack:
        """With every record so far."""
        if self._read is None:
            self._read = LiveTrack.read(self._config, self._name, self._workers)
        else:
            log = self._read.worklog
            news = read_ledger(self._read.path)[0][len(log.records) :]
            self._read.dispatcher.follow(log.add(news))
        return self._read

    def _assignments(self) -> closing[Assignments]:
        """They catch up with the ledger themselves, and read only its new records to do so."""
        return closing(Assignments(self._read or self._track(), "terminal"))

    def _to_correct(self) -> closing[Assignments]:
        if not (track := self._track()).worklog.records:
            raise refusal("withdrawal", "the ledger is empty", "Check the config.", str(track.path))
        return self._assignments()

    def _output(
        self, path: AnyPath | None, force: bool, refused: Sequence[str]
    ) -> OutputFile | None:
        """No earlier export is replaced unasked: it may be a sheet that someone has filled in."""
        if path is None:
            return None
        file = arguments.path("output", path)
        if file.suffix.lower() in refused:
            remedy = "Name a .csv file, or for a sheet an .xlsx."
            raise refusal("output-form", f"{file.suffix} cannot be written", remedy, str(file))
        return OutputFile(file, Inputs.of(self._config), force)


def checked_time(time: str | datetime) -> str:
    """As the records have it. Without a zone, it is in UTC."""
    try:
        return read_time(str(time))
    except ValueError as error:
        raise refusal("time", *error.args) from None


def _ids(topics: str | Iterable[str] | None) -> list[str]:
    """Empty for every topic. A filter that matched nothing must not come to mean that."""
    if topics is None:
        return []
    if not (ids := list(map(str, arguments.one_or_more(topics)))):
        raise refusal("setting", "`topics` is empty", "Name a topic, or leave it out for all.")
    return ids


def _to_import(source: Data | Qrels) -> Source:
    if isinstance(source, str | PathLike):
        return read_import(Path(source))
    if isinstance(source, Qrels):
        return Source("judgments", format_qrels(source))
    return as_csv(source, "judgments", "grade")


def _for_excel(table: DataTable) -> str:
    """The byte order mark tells Excel that the text is UTF-8."""
    return f"\ufeff{format_csv(table.header, table.rows)}"


def _warn_once(track: LiveTrack) -> None:
    notices = list(track.notices)
    track.notices.clear()
    warn(notices)


def _sheet_notices(
    track: LiveTrack, rows: Sequence[Row], name: str | None, is_workbook: bool
) -> Iterator[str]:
    if not rows:
        held = "as the rest are judged, held by others, or beyond the budget"
    elif name:
        held = f"held for {name} for up to {track.settings.sheet_days:g} days"
    else:
        held = "held for nobody, so others may judge them too. `--assessor` holds them"
    yield f"the sheet has {counted(len(rows), 'pair')}, {held}."
    if not track.dispatcher.looks_ahead:
        yield "each answer decides what follows, so a topic has one new pair."
    ids = (str(cell) for row in rows for cell in row[:2])
    if not is_workbook and (fragile := next(filter(is_fragile_in_csv, ids), None)):
        cause = f"a spreadsheet may take an id such as {quoted(fragile)} for a number or a date"
        yield f"{cause}, and change it. `-o sheet.xlsx` keeps ids as they are."

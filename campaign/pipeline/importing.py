"""Bringing a sheet, qrels or an export into a ledger: all of it or none, and once only."""

import hashlib
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass

from campaign.core.problems import InputError, Problem, quoted, raise_errors
from campaign.core.records import ORGANISER, Kind, Origin, Record, timestamp
from campaign.core.topics import match_topics
from campaign.formats.ledger import Ledger
from campaign.formats.sheets import UNDO, Entry, parse_entries, read_grade, read_seconds, read_time
from campaign.formats.smart import unpadded
from campaign.formats.source import Source
from campaign.judging.worklog import Key
from campaign.pipeline.live import LiveTrack

_Subject = tuple[int, str, str]
"""A topic's position, a document and an assessor."""


@dataclass(frozen=True)
class Imported:
    added: int
    known: int
    notices: list[Problem]


def import_judgments(
    track: LiveTrack,
    source: Source,
    assessor: str | None = None,
    *,
    model_labelled: bool = False,
    outside_pool: bool = False,
) -> Imported:
    """`assessor` is for lines that name none. `outside_pool` lets a sheet hold unpooled pairs."""
    entries, problems, is_sheet = parse_entries(source)
    if not assessor and entries and not any(entry.assessor for entry in entries):
        raise source.refusal("assessor", "it does not say who judged", "Pass `--assessor NAME`.")
    reader = _Reader(track, source, assessor and track.spelt(assessor), model_labelled)
    lines = reader.read(entries, pooled_only=is_sheet and not outside_pool)
    raise_errors([*problems, *reader.problems()])
    if not lines:
        raise source.refusal("empty", "no line has a grade", "Fill in the `grade` column.")
    with closing(Ledger(track.path)) as ledger, ledger.turn():
        past: dict[_Subject, list[Record]] = defaultdict(list)
        for record in ledger.news():
            past[reader.subject(record)].append(record)
        added = []
        for line, record in lines:
            earlier = past[reader.subject(record)]
            if record.origin == "model" and any(each.origin != "model" for each in earlier):
                cause = f"a person has judged the pair as {quoted(record.assessor)}"
                reader.note("import", line, cause, "Give the model a name of its own.", fatal=True)
            elif not _is_known(record, earlier):
                added.append(record._replace(time=record.time or timestamp()))
            elif not record.time and earlier[-1].grade != record.grade:
                remedy = "The later answer stands. To restore this one, give the line a `time`."
                reader.note("superseded", line, "this grade has been corrected since", remedy)
        raise_errors(reader.problems())
        count = ledger.add(added)
    return Imported(count, len(lines) - count, [*problems, *reader.problems()])


def _is_known(record: Record, earlier: list[Record]) -> bool:
    """A sheet that comes again, longer or not, must not reverse a correction made in between."""
    if record.time:
        said = record.time, record.grade, record.kind == "undo"
        return any((each.time, each.grade, each.kind == "undo") == said for each in earlier)
    for each in reversed(earlier):
        if each.kind != "undo" and each.grade == record.grade:
            return True
        if each.origin in ("import", "model"):
            break
    return any(each.token == record.token for each in earlier)


class _Reader:
    def __init__(self, track: LiveTrack, source: Source, name: str | None, model: bool) -> None:
        self._track, self._file, self._name, self._model = track, source.name, name, model
        self._digest = hashlib.sha256(source.data).hexdigest()[:24]
        self._names: dict[str, str] = {}
        self._expected = {*track.worklog.names, ORGANISER}
        self._found: dict[tuple[str, str], tuple[str, list[int], bool]] = {}
        # A spreadsheet drops the leading zeros of an id, and some qrels add them.
        self._numbered: dict[Key, list[str]] = defaultdict(list)
        for topic, doc in track.dispatcher.keys:
            if doc.isdecimal():
                self._numbered[topic, unpadded(doc)].append(doc)

    def read(self, entries: list[Entry], *, pooled_only: bool) -> list[tuple[int, Record]]:
        """A record's time is empty where its line gives none."""
        lines: list[tuple[int, Record]] = []
        first: dict[tuple[_Subject, str], tuple[int, Record]] = {}
        for entry in entries:
            try:
                if (record := self._record(entry, pooled_only)) is None:
                    continue
                stamp = f"{record.time} {record.grade} {record.kind}" if record.time else ""
                line, same = first.setdefault((self.subject(record), stamp), (entry.line, record))
                if same.grade != record.grade:
                    raise ValueError(f"the pair has another grade on line {line}", "Keep one.")
                if same is record:
                    lines.append((entry.line, record))
            except ValueError as error:
                self.note("import", entry.line, *error.args, fatal=True)
            except InputError as error:
                cause = error.problems[0].cause
                self.note("import", entry.line, cause, "Choose another name.", fatal=True)
        return lines

    def subject(self, record: Record) -> _Subject:
        return self._track.worklog.position(record.topic), record.docid, record.assessor

    def note(self, kind: str, line: int, cause: str, remedy: str, *, fatal: bool = False) -> None:
        self._found.setdefault((kind, remedy), (cause, [], fatal))[1].append(line)

    def problems(self) -> list[Problem]:
        return [
            Problem(kind, cause, f"{remedy} Nothing was imported.", self._file, lines)
            if fatal
            else Problem(kind, cause, remedy, self._file, lines, "notice")
            for (kind, remedy), (cause, lines, fatal) in self._found.items()
        ]

    def _record(self, entry: Entry, pooled_only: bool) -> Record | None:
        track = self._track
        if (topic := track.worklog.position(entry.topic)) < 0:
            cause = f"the track has no topic {quoted(entry.topic)}"
            if not _is_excluded(entry.topic, track.reader.track.exclude_topics):
                raise ValueError(cause, "Check the id, or delete the line.")
            self.note("excluded", entry.line, cause, "Excluded topics are passed over.")
            return None
        name, undo = self._assessor(entry), entry.grade.casefold() == UNDO and bool(entry.time)
        kind: Kind = "ruling" if track.dispatcher.adjudicates(name) else "opinion"
        origin: Origin = "model" if self._model or entry.origin == "model" else "import"
        if origin == "import" and name not in self._expected and not track.settings.open_panel:
            cause = f"the config lists no assessor {quoted(name)}"
            self.note("unlisted", entry.line, cause, "The judgments count under that name.")
        return Record(
            track.worklog.topics[topic],
            self._document(topic, entry, pooled_only),
            name,
            None if undo else read_grade(entry.grade, track.settings.grades),
            read_seconds(entry.seconds),
            entry.time and read_time(entry.time),
            "undo" if undo else kind,
            origin,
            entry.note,
            f"{self._digest}:{entry.line}:{topic}:{entry.docid}",
        )

    def _assessor(self, entry: Entry) -> str:
        if not (written := entry.assessor or self._name):
            raise ValueError("the line names no assessor", "Fill it in, or pass `--assessor`.")
        if written.casefold() not in self._names:
            self._names[written.casefold()] = self._track.spelt(written)
        name = self._names[written.casefold()]
        if self._name and name.casefold() != self._name.casefold():
            cause = f"the line is by {quoted(name)}, not {quoted(self._name)}"
            raise ValueError(cause, "Leave out `--assessor`, or delete the column.")
        return name

    def _document(self, topic: int, entry: Entry, pooled_only: bool) -> str:
        doc, track = entry.docid, self._track
        if (topic, doc) in track.dispatcher.candidate or (topic, doc) in track.worklog.answers:
            return doc
        if len(spellings := self._numbered.get((topic, unpadded(doc)), [])) == 1:
            return spellings[0]
        if not doc or " " in doc or not doc.isprintable():
            raise ValueError(f"{quoted(doc)} is no document id", "An id is one word.")
        cause = f"topic {quoted(entry.topic)}, document {quoted(doc)} is not in the pool"
        if pooled_only:
            remedy = "A spreadsheet may have changed the id. If it is right, pass `--outside-pool`."
            raise ValueError(cause, remedy)
        self.note("unpooled", entry.line, cause, "Such judgments are kept, and count in the qrels.")
        return doc


def _is_excluded(topic: str, excluded: list[str]) -> bool:
    return match_topics([topic], excluded)[0] >= 0

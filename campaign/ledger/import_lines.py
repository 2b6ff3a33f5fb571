"""The lines of a file to import, checked against the track and turned into records."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from statistics import fmean
from typing import NamedTuple, cast, get_args

from campaign.core.problems import InputError, Problem, quoted, suggestion
from campaign.core.records import ANSWERS, ORGANISER, Kind, Origin, Record, name_fault
from campaign.core.topics import match_topics
from campaign.formats.sheets import (
    Entries,
    Entry,
    read_any_grade,
    read_count,
    read_grade,
    read_seconds,
    read_time,
)
from campaign.formats.smart import unpadded
from campaign.judging.worklog import Key, Subject
from campaign.ledger.live import LiveTrack

_MOST_SECONDS_IN_ALL = 1e9
_LEFT_FOR_LATER = "It is passed over, and any earlier answer to its pair stands."


class Line(NamedTuple):
    number: int
    record: Record
    """Its time is empty where the line gives none."""


class Remarks:
    """Errors and notices about a file, each cause once with all its lines."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._found: dict[tuple[str, str], tuple[str, list[int]]] = {}

    def add(self, kind: str, line: int, cause: str, remedy: str) -> None:
        """The kind `import` is an error."""
        self._found.setdefault((kind, remedy), (cause, []))[1].append(line)

    def problems(self) -> list[Problem]:
        return [
            Problem(kind, cause, f"{remedy} Nothing was imported.", self._file, sorted(lines))
            if kind == "import"
            else Problem(kind, cause, remedy, self._file, sorted(lines), "notice")
            for (kind, remedy), (cause, lines) in self._found.items()
        ]


class LineReader:
    """`name` is for lines that name no assessor."""

    def __init__(self, track: LiveTrack, remarks: Remarks, name: str | None, model: bool) -> None:
        self._track, self._remarks, self._name, self._model = track, remarks, name, model
        self._names: dict[str, str] = {}
        # A spreadsheet drops the leading zeros of an id, and some qrels add them.
        self._numbered: dict[Key, list[str]] = defaultdict(list)
        for topic, doc in track.dispatcher.keys:
            if doc.isdecimal():
                self._numbered[topic, unpadded(doc)].append(doc)

    def answers(self, file: Entries, *, outside_pool: bool, restores: bool) -> list[Line]:
        """One line for each answer. A model's samples of a pair become their mean.

        An export that `restores` a ledger keeps every line, whoever it is by.
        """
        pooled_only = file.form == "sheet" and not outside_pool
        self._check_ungraded(file)
        lines = list(self._lines(file, lambda entry: self._answer(entry, pooled_only, restores)))
        if restores:
            return lines
        same: dict[tuple[Subject, str], list[Line]] = defaultdict(list)
        for line in lines:
            record = line.record
            stamp = f"{record.time} {record.grade} {record.kind}" if record.time else ""
            same[self._track.worklog.subject(record), stamp].append(line)
        return list(map(self._as_one, same.values()))

    def backup(self, file: Entries) -> list[Line]:
        """Every record as it was, whatever the config now says of topics, names and grades."""
        lines = list(self._lines(file, self._restored))
        strays = [each for each in lines if self._track.worklog.position(each.record.topic) < 0]
        for number, record in strays:
            cause = f"the track has no topic {quoted(record.topic)}"
            if len(strays) == len(lines):
                self._remarks.add("import", number, cause, "Is it another track's backup?")
            else:
                self._remarks.add("stray", number, cause, "It is paid for, but not scored.")
        return lines

    def _lines(self, file: Entries, read: Callable[[Entry], Record | None]) -> Iterator[Line]:
        for entry in file.entries:
            try:
                if record := read(entry):
                    yield Line(entry.line, record)
            except ValueError as error:
                self._remarks.add("import", entry.line, *error.args)
            except InputError as error:
                cause = error.problems[0].cause
                self._remarks.add("import", entry.line, cause, "Choose another name.")

    def _as_one(self, lines: list[Line]) -> Line:
        (number, record), *others = lines
        grades = [each.record.grade for each in lines if each.record.grade is not None]
        if record.origin == "model" and others and grades:
            return Line(number, record._replace(grade=fmean(grades)))
        for other in others:
            if other.record.grade != record.grade:
                cause = f"the pair has another grade on line {number}"
                self._remarks.add("import", other.number, cause, "Keep one.")
        return lines[0]

    def _answer(self, entry: Entry, pooled_only: bool, restores: bool) -> Record | None:
        track, grades = self._track, self._track.settings.grades
        if not entry.grade:
            return None
        origin: Origin = "model" if self._model or entry.origin == "model" else "import"
        if (topic := track.worklog.position(entry.topic)) < 0:
            cause = f"the track has no topic {quoted(entry.topic)}"
            if match_topics([entry.topic], track.spec.track.exclude_topics)[0] < 0:
                raise ValueError(cause, "Check the id, or delete the line.")
            if origin == "model" or not (pooled_only or entry.time):
                self._remarks.add("excluded", entry.line, cause, "Excluded topics are passed over.")
                return None
            self._remarks.add("excluded", entry.line, cause, "It is paid for, but not scored.")
        name = self._assessor(entry, origin, restores)
        kind: Kind = "ruling" if track.dispatcher.adjudicates(name) else "opinion"
        grade: float | None = None
        if entry.grade.casefold() == "undo" and entry.time:
            kind = "undo"
        elif origin == "model":
            grade = read_any_grade(entry.grade, grades, max(grades))
        else:
            grade = read_grade(entry.grade, grades)
        return Record(
            track.worklog.topics[topic] if topic >= 0 else entry.topic,
            self._document(topic, entry, pooled_only) if topic >= 0 else _sound_id(entry.docid),
            name,
            grade,
            read_seconds(entry.seconds),
            entry.time and read_time(entry.time),
            kind,
            origin,
            entry.note,
            seen=None if entry.time else read_count(entry.seen, "seen"),
        )

    def _check_ungraded(self, file: Entries) -> None:
        """A row that is left for later must not hide a grade, or be passed over in silence."""
        graded = {(entry.topic, entry.docid) for entry in file.entries if entry.grade}
        for entry in file.entries:
            if entry.grade:
                continue
            if cause := self._misplaced_grade(entry):
                self._remarks.add("import", entry.line, cause, "Move it to the `grade` column.")
            elif entry.note:
                remedy = (
                    "The row is passed over, and its note is not kept. `?` is for cannot judge."
                )
                self._remarks.add("ungraded", entry.line, "the row has a note but no grade", remedy)
            elif entry.docid and (entry.topic, entry.docid) not in graded:
                self._remarks.add("ungraded", entry.line, "the row has no grade", _LEFT_FOR_LATER)

    def _misplaced_grade(self, entry: Entry) -> str | None:
        if entry.beside not in (entry.seconds, entry.assessor) and self._is_grade(entry.beside):
            return f"the grade is empty, but the next cell holds {quoted(entry.beside)}"
        key = self._track.worklog.position(entry.topic), unpadded(entry.docid)
        if self._numbered.get(key) is None and self._is_grade(entry.docid):
            return f"the grade is empty, but {quoted(entry.docid)} is in place of the document's id"
        return None

    def _is_grade(self, text: str) -> bool:
        try:
            read_grade(text, self._track.settings.grades)
        except ValueError:
            return False
        return True

    def _restored(self, entry: Entry) -> Record:
        if entry.kind not in get_args(Kind) or entry.origin not in get_args(Origin):
            cause = f"no record is a {quoted(entry.kind)} from {quoted(entry.origin)}"
            raise ValueError(cause, "Leave `kind` and `origin` as they were exported.")
        if fault := name_fault(entry.assessor):
            raise ValueError(fault, "Mend the name.")
        grades, grade = self._track.settings.grades, None
        if entry.kind in ANSWERS:
            grade = read_any_grade(entry.grade, grades)
            if entry.origin != "model" and isinstance(grade, float):
                grade = read_grade(entry.grade, grades)
        return Record(
            entry.topic,
            _sound_id(entry.docid),
            self._spelt(entry.assessor),
            grade,
            read_seconds(entry.seconds, _MOST_SECONDS_IN_ALL),
            read_time(entry.time),
            cast(Kind, entry.kind),
            cast(Origin, entry.origin),
            entry.note,
            None,
            read_count(entry.seen, "seen"),
            bool(read_count(entry.stale, "stale")),
            read_count(entry.batch, "batch"),
            entry.source,
        )

    def _spelt(self, written: str) -> str:
        if written.casefold() not in self._names:
            self._names[written.casefold()] = self._track.spelt(written)
        return self._names[written.casefold()]

    def _assessor(self, entry: Entry, origin: Origin, restores: bool) -> str:
        if not (written := entry.assessor or self._name):
            raise ValueError("the line names no assessor", "Fill it in, or pass `--assessor`.")
        name, settings = self._spelt(written), self._track.settings
        if self._name and name.casefold() != self._name.casefold():
            cause = f"the line is by {quoted(name)}, not {quoted(self._name)}"
            raise ValueError(cause, "Leave out `--assessor`, or delete the column.")
        listed = [each.name for each in settings.assessors]
        if origin == "model" or settings.open_panel or name in (*listed, ORGANISER):
            return name
        cause = f"the config lists no assessor {quoted(name)}"
        if not restores:
            raise ValueError(cause, suggestion(name, listed, "Add them to `judging.assessors`."))
        remedy = (
            f"The grades of {quoted(name)} count as a person's. Withdraw them if it is a model."
        )
        self._remarks.add("unlisted", entry.line, cause, remedy)
        return name

    def _document(self, topic: int, entry: Entry, pooled_only: bool) -> str:
        doc, track = entry.docid, self._track
        if (topic, doc) in track.dispatcher.candidate or (topic, doc) in track.worklog.answers:
            return doc
        if len(spellings := self._numbered.get((topic, unpadded(doc)), [])) == 1:
            return spellings[0]
        cause = f"topic {quoted(entry.topic)}, document {quoted(_sound_id(doc))} is not in the pool"
        if pooled_only:
            remedy = "A spreadsheet may have changed the id. If it is right, pass `--outside-pool`."
            raise ValueError(cause, remedy)
        self._remarks.add("unpooled", entry.line, cause, "Such lines are kept.")
        return doc


def _sound_id(doc: str) -> str:
    if not doc or " " in doc or not doc.isprintable():
        raise ValueError(f"{quoted(doc)} is no document id", "An id is one word.")
    return doc

"""Bringing a sheet, qrels or an export into a ledger: all of it or none, and once only."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from time import time

from campaign.core.problems import Problem, quoted, raise_errors
from campaign.core.records import ANSWERS, Record, timestamp
from campaign.core.tabular import Row, Tabular
from campaign.formats.ledger import Ledger, read_holds, read_ledger
from campaign.formats.sheets import parse_entries
from campaign.formats.source import Source
from campaign.judging.standing import is_repeat, is_stale
from campaign.judging.withdrawal import next_batch
from campaign.judging.worklog import Worklog
from campaign.ledger.backups import as_dated_answers, continues, renumbered
from campaign.ledger.import_lines import Line, LineReader, Remarks
from campaign.ledger.live import LiveTrack

_GIVE_A_TIME = "To make this one stand, give the line a `time` that is later."


@dataclass
class Imported(Tabular):
    """What an import adds, or would add."""

    number: int | None = None
    """None for a backup that is restored as it was."""
    added: list[Record] = field(default_factory=list)
    known: int = 0
    stale: int = 0
    replaced: int = 0
    """The assessor's own earlier grades that it changes."""
    doubles: int = 0
    """Judgments of pairs that had all they needed from others."""
    notices: list[Problem] = field(default_factory=list)

    def records(self) -> tuple[Sequence[str], Iterable[Row]]:
        return Record._fields, self.added


def import_judgments(
    track: LiveTrack,
    source: Source,
    assessor: str | None = None,
    *,
    model_labelled: bool = False,
    outside_pool: bool = False,
    dry_run: bool = False,
) -> Imported:
    """`assessor` is for lines that name none. `outside_pool` lets a sheet hold unpooled pairs."""
    file, remarks = parse_entries(source, fractions=model_labelled), Remarks(source.name)
    if not assessor and file.entries and not any(entry.assessor for entry in file.entries):
        raise source.refusal("assessor", "it does not say who judged", "Pass `--assessor NAME`.")
    reader = LineReader(track, remarks, assessor and track.spelt(assessor), model_labelled)
    is_backup = file.form == "backup"
    names = {entry.assessor.casefold() for entry in file.entries}
    if is_backup and (model_labelled or (assessor and names != {assessor.casefold()})):
        remedy = "Leave out `--assessor` and `--model-labelled`."
        raise source.refusal("import", "a backup says who gave each grade", remedy)
    restores = file.form == "export" and not (model_labelled or track.worklog.records)
    if is_backup:
        lines = reader.backup(file)
    else:
        lines = reader.answers(file, outside_pool=outside_pool, restores=restores)
    raise_errors([*file.problems, *remarks.problems()])
    if not lines and any(entry.grade for entry in file.entries):
        raise source.refusal("empty", "all its topics are excluded", "Is it the right file?")
    if not lines:
        raise source.refusal("empty", "no line has a grade", "Fill in the `grade` column.")
    if file.form == "sheet" and assessor and not model_labelled:
        _refuse_anothers_sheet(track, source, track.spelt(assessor), lines)

    def decided(records: list[Record]) -> Imported:
        name = Path(source.name).name
        if restores and not records:
            # In the file's order and not by time: in schema 1, a line with an old time could stand.
            done = Imported(1, [line.record._replace(batch=1, source=name) for line in lines])
        elif not is_backup:
            done = _added(track, records, lines, name, remarks)
        elif continues(backup := renumbered(lines, file.entries), records):
            rest = [line.record for line in backup[len(records) :]]
            done = Imported(None, rest, len(backup) - len(rest))
        else:
            answers = list(as_dated_answers(backup))
            done = _added(track, records, answers, name, remarks)
        done.notices = [*file.problems, *remarks.problems()]
        raise_errors(done.notices)
        return done

    if dry_run:
        return decided(read_ledger(track.path)[0])
    with closing(Ledger(track.path)) as ledger, ledger.turn():
        done = decided(ledger.news())
        ledger.add(done.added)
    return done


def _refuse_anothers_sheet(track: LiveTrack, source: Source, name: str, lines: list[Line]) -> None:
    """The sheet does not say whose it is, but the ledger knows for whom its pairs are held."""
    held = defaultdict(set)
    for hold in track.open_holds(read_holds(track.path), time()):
        held[hold.assessor].add((hold.topic, hold.docid))
    pairs = {line.record[:2] for line in lines if line.record.seen is not None}
    answered = any(track.worklog.account(line.record).numbers for line in lines)
    if pairs and not answered and pairs.isdisjoint(held[name]):
        for other in (who for who, theirs in held.items() if pairs <= theirs):
            cause = f"its pairs are on the sheet of {quoted(other)}, not of {quoted(name)}"
            remedy = f"Correct `--assessor`, or first run `judgments recall` for {quoted(other)}."
            raise source.refusal("assessor", cause, remedy)


def _added(
    track: LiveTrack, records: list[Record], lines: list[Line], file: str, remarks: Remarks
) -> Imported:
    log = Worklog(track.worklog.topics)
    log.add(records)
    done, now = Imported(next_batch(log, "import")), timestamp()
    for number, record in sorted(lines, key=lambda line: line.record.time or now):
        account, dated = log.account(record), bool(record.time)
        standing = log.records[account.standing - 1] if account.standing else None
        if record.origin == "model" and log.account(record._replace(origin="import")).numbers:
            cause = f"a person has judged the pair as {quoted(record.assessor)}"
            remarks.add("import", number, cause, "Give the model a name of its own.")
        elif is_repeat(record, account, log.records):
            done.known += 1
            if not dated and (standing is None or standing.grade != record.grade):
                cause = f"this grade has been {'corrected' if standing else 'taken back'} since"
                remarks.add("superseded", number, cause, f"It is not added again. {_GIVE_A_TIME}")
        else:
            stale = is_stale(record, account, log.records, dated=dated)
            differs = standing is not None and standing.grade != record.grade
            if record.kind in ANSWERS and not record.stale:
                if stale:
                    done.stale += 1
                    cause = "the assessor has a newer answer to this pair"
                    remedy = f"The line is kept, and the newer answer stands. {_GIVE_A_TIME}"
                    remarks.add("stale", number, cause, remedy)
                elif differs and (standing or record).batch != done.number:
                    done.replaced += 1
                elif not standing and _is_double(track, log, record):
                    done.doubles += 1
                    cause = "others have already given this pair all the judgments that it needs"
                    remarks.add("doubles", number, cause, "It counts, and is paid for twice.")
            kept = record._replace(time=record.time or now, stale=stale or record.stale)
            done.added.append(kept._replace(batch=done.number, source=file))
            log.add(done.added[-1:])
    return done


def _is_double(track: LiveTrack, log: Worklog, record: Record) -> bool:
    if record.origin == "model" or record.kind == "ruling":
        return False
    key, dispatcher = (log.position(record.topic), record.docid), track.dispatcher
    at = dispatcher.candidate.get(key)
    return len(log.answers.get(key, ())) >= (1 if at is None else int(dispatcher.wanted[at]))

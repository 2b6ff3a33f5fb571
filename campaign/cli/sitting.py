"""One assessor's time at the terminal."""

import sys
import time
from contextlib import suppress

import typer
from rich.console import Console
from rich.text import Text

from campaign.cli.console import labelled
from campaign.core.problems import InputError, counted, refusal
from campaign.formats.sheets import read_grade
from campaign.judging.worklog import Key
from campaign.pipeline.office import Office
from campaign.pipeline.status import grades_of
from campaign.report.blocks import printable
from campaign.report.highlight import highlighted

_COMMANDS = ("undo", "skip", "note", "history", "quit")
_HISTORY = 20


class Sitting:
    def __init__(self, office: Office, name: str, texts: dict[str, str]) -> None:
        self._office, self._name, self._texts = office, name, texts
        self._track, self._grades = office.track, office.track.settings.grades
        self._live = sys.stdin.isatty()
        self._console = Console(highlight=False)
        self._line = self._saved = 0
        self._seconds = 0.0
        """Worked since the last record. A skip's time goes to the next."""

    def run(self) -> None:
        try:
            self._judge()
        finally:
            with suppress(InputError):  # the lease runs out by itself
                self._office.release(self._name)
        typer.echo(f"{counted(self._saved, 'answer')} saved.", err=True)

    def _judge(self) -> None:
        again: Key | None = None
        while True:
            key = next(iter(self._office.hand(self._name, first=again)), None)
            again, note = None, ""
            self._show(key)
            while (command := self._command(key)).split()[0] == "note":
                note = command[4:].strip() or (self._typed("Note: ") if self._live else "")
            if command == "quit":
                return
            if command == "undo":
                again = self._undo()
            elif command == "history":
                self._revise()
            elif key and command == "skip":
                self._office.skip(self._name, key)
            elif key:
                self._save(key, command, note)

    def _command(self, key: Key | None) -> str:
        """A command's name, or a grade that is known to be one."""
        while True:
            said = self._read()
            word, _, rest = said.partition(" ")
            for command in _COMMANDS:
                if word.lower() in (command, command[0]) and (command == "note" or not rest):
                    return f"{command} {rest}".strip()
            if not said:
                continue
            if key is None and not self._live:
                labelled("notice", f"nothing is left, so line {self._line} and on were not used.")
                return "quit"
            try:
                read_grade(said, self._grades)
                return said
            except ValueError as error:
                cause, remedy = error.args
                if not self._live:  # going on would give each later grade to the wrong document
                    remedy += " The lines before it are saved."
                    raise refusal("grade", cause, remedy, "standard input", self._line) from None
                labelled("notice", f"{cause}. {remedy}")

    def _read(self) -> str:
        start, self._line = time.monotonic(), self._line + 1
        try:
            if self._live:
                said = typer.getchar()
            else:
                said = sys.stdin.buffer.readline().decode("utf-8-sig", "replace") or "quit"
        except (KeyboardInterrupt, EOFError):
            said = "quit"
        self._worked(start)
        return said.strip()

    def _typed(self, prompt: str) -> str:
        start = time.monotonic()
        text = self._console.input(prompt)
        self._worked(start)
        return printable(text.strip())

    def _worked(self, start: float) -> None:
        self._seconds += min(time.monotonic() - start, self._track.settings.idle_seconds)

    def _save(self, key: Key, said: str, note: str = "") -> None:
        grade = read_grade(said, self._grades)
        while True:
            try:
                self._office.answer(self._name, key, grade, self._seconds, note)
                break
            except InputError as error:
                if not self._live:
                    raise
                labelled("error", f"NOT saved. {error}")
                if not typer.confirm("Try again?", default=True):
                    raise
        self._seconds, self._saved = 0, self._saved + 1
        self._say(f"saved {self._pair(key)} {'?' if grade is None else grade}")

    def _undo(self) -> Key | None:
        for record in self._office.history(self._name, 1):
            key = self._office.key(record.topic, record.docid)
            self._office.undo(self._name, key, self._seconds)
            self._seconds = 0
            self._say(f"undone {self._pair(key)}")
            return key
        labelled("notice", "there is nothing to undo.")
        return None

    def _revise(self) -> None:
        records = self._office.history(self._name, _HISTORY)
        for number, record in enumerate(records, 1):
            label = self._label(record.grade)
            self._say(f"{number:>3}  topic {record.topic}  {record.docid}  {label}  {record.note}")
        chosen = self._typed("Number to revise, or Enter: ") if self._live and records else ""
        if chosen in map(str, range(1, len(records) + 1)):
            record = records[int(chosen) - 1]
            self._show(key := self._office.key(record.topic, record.docid))
            if (said := self._command(key)).split()[0] not in _COMMANDS:
                self._save(key, said, record.note)

    def _show(self, key: Key | None) -> None:
        if key is None:
            self._say(
                "Nothing is left for you just now." + " u undo  h history  q quit" * self._live
            )
            return
        topic, track = self._track.topics[key[0]], self._track
        page = Text(f"\nTopic {printable(topic.id)}: {printable(topic.title)}\n", "bold")
        for part in filter(None, (topic.description, topic.narrative)):
            page.append(f"{printable(part)}\n", "not bold")
        page.append(f"\nDocument {printable(key[1])}\n", "cyan")
        lines = self._texts.get(key[1], "(Its text is not at hand.)").splitlines()
        for at, stretch in enumerate(highlighted("\n".join(map(printable, lines)), topic)):
            page.append(stretch, "black on yellow" if at % 2 else "not bold")
        if track.dispatcher.adjudicates(self._name):
            given = ", ".join(map(self._label, grades_of(track, key).values()))
            page.append(f"\n\nThe assessors said: {printable(given)}")
        if self._live:
            keys = "  ".join(f"{g} {printable(label)}" for g, label in sorted(self._grades.items()))
            done = len(track.worklog.trails.get(self._name, ()))
            page.append(f"\n\n{keys}  ? Cannot judge\n")
            commands = "  ".join(f"{command[0]} {command}" for command in _COMMANDS)
            page.append(f"{commands}  ({done:,} judged by you)", "not bold dim")
        self._console.print(page, soft_wrap=not self._live)

    def _label(self, grade: int | None) -> str:
        return "Cannot judge" if grade is None else self._grades.get(grade, str(grade))

    def _pair(self, key: Key) -> str:
        return f"{self._track.topics[key[0]].id} {key[1]}"

    def _say(self, text: str) -> None:
        typer.echo(printable(text))

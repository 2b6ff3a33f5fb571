"""One assessor's time at the terminal."""

import sys
import time
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

import typer
from rich.console import Console
from rich.text import Text

from campaign import InputError, Problem
from campaign.api.sessions import Answer, Key, Session
from campaign.cli.console import labelled
from campaign.render.blocks import printable
from campaign.render.words import counted

_COMMANDS = ("undo", "skip", "note", "history", "guidelines", "quit")
_HISTORY = 20
# A key that comes sooner than this was pressed before the document could be seen.
_SEEN_SECONDS = 0.3
_IDLE = {
    "done": "Nothing is left for you: your part is done.",
    "wait": "Nothing is left for you just now. More may come as the others judge.",
    "budget": "Nothing is left for you: the budget is spent.",
}


class _Action(NamedTuple):
    """Something that `undo` can reverse."""

    key: Key
    answer: int
    """Its record's number, or 0 for a skip."""
    note: str = ""


class TerminalJudging:
    """Shows pairs and takes grades: by single keys at a terminal, or by lines from a pipe."""

    def __init__(self, session: Session, name: str) -> None:
        self._session, self._name, self._grades = session, name, session.settings.grades
        self._live = sys.stdin.isatty()
        self._console = Console(highlight=False)
        self._line = self._saved = 0
        self._in_view: Key | None = None
        self._shown_at = 0.0
        self._leaving = False
        self._seconds: dict[Key | None, float] = defaultdict(float)
        """Worked on each pair, and not yet in a record."""
        self._notes: dict[Key | None, str] = {}
        self._actions: list[_Action] = []

    def run(self) -> None:
        if self._live and self._session.guidelines and not self._session.judged_by(self._name):
            self._say_guidelines()
        try:
            self._judge()
        finally:
            with suppress(InputError):  # the lease runs out by itself
                for key, seconds in self._seconds.items():
                    if key:
                        self._session.skip(self._name, key, seconds)
                self._session.release(self._name)
        typer.echo(f"{counted(self._saved, 'answer')} saved.", err=True)

    def _judge(self) -> None:
        again: Key | None = None
        while not self._leaving:
            key = next(iter(self._session.hand(self._name, first=again)), None)
            again = None
            command = self._ask(key)
            if command == "quit":
                return
            if command == "undo":
                again = self._undo()
            elif command == "guidelines":
                self._say_guidelines()
            elif command == "history":
                again = self._revise()
            elif key and command == "skip":
                self._session.skip(self._name, key, self._seconds.pop(key, 0))
                self._actions.append(_Action(key, 0))
            elif key:
                self._save(key, command, seen=0)

    def _ask(self, key: Key | None) -> str:
        """Shows the pair, and takes any notes until there is a grade or another command."""
        self._show(key)
        self._in_view, self._shown_at = key, time.monotonic()
        while (command := self._command(key)).split()[0] == "note":
            self._notes[key] = command[4:].strip() or (self._typed("Note: ") if self._live else "")
        return command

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
                labelled(
                    "notice", f"no pair is at hand, so line {self._line} and on were not used."
                )
                return "quit"
            try:
                self._session.grade(said)
                return said
            except ValueError as error:
                cause, remedy = error.args
                if not self._live:  # going on would give each later grade to the wrong document
                    remedy += " The lines before it are saved."
                    problem = Problem("grade", cause, remedy, "standard input", (self._line,))
                    raise InputError(problem) from None
                labelled("notice", f"{cause}. {remedy}")

    def _read(self) -> str:
        start, self._line = time.monotonic(), self._line + 1
        try:
            if self._live:
                said = typer.getchar()
                if time.monotonic() - self._shown_at < _SEEN_SECONDS and said in "0123456789?us":
                    said = ""  # the second half of a double press
            else:
                said = sys.stdin.buffer.readline().decode("utf-8-sig", "replace") or "quit"
        except KeyboardInterrupt, EOFError:
            said = "quit"
        self._worked(start)
        return said.strip()

    def _typed(self, prompt: str) -> str:
        start = time.monotonic()
        text = self._console.input(prompt)
        self._worked(start)
        return printable(text.strip())

    def _worked(self, start: float) -> None:
        worked = min(time.monotonic() - start, self._session.settings.idle_seconds)
        self._seconds[self._in_view] += worked

    def _save(self, key: Key, said: str, seen: int) -> None:
        grade, note = self._session.grade(said), self._notes.get(key, "")
        while True:
            try:
                seconds = self._seconds[key]
                receipt = self._session.answer(self._name, key, grade, seconds, note, seen=seen)
                break
            except InputError as error:
                if not self._live:
                    raise
                labelled("error", f"NOT saved. {error}")
                if not typer.confirm("Try again?", default=True):
                    raise
        del self._seconds[key]
        self._notes.pop(key, None)
        if receipt.stale:
            labelled("notice", f"{self._pair(key)} has a newer answer of yours, and that stands.")
            return
        self._saved += 1
        self._actions.append(_Action(key, receipt.number, note))
        self._say(f"saved {self._pair(key)} {'?' if grade is None else grade}")

    def _undo(self) -> Key | None:
        """Reverses the last action; before there is one, their last answer from an earlier day."""
        self._actions = self._actions or self._latest_answer()
        if not self._actions:
            labelled("notice", "there is nothing to undo.")
            return None
        key, answer, note = self._actions.pop()
        if answer and self._session.undo(self._name, key, seen=answer).stale:
            labelled("notice", f"the answer to {self._pair(key)} has changed since, and stays.")
            return None
        if note:
            self._notes[key] = note
        self._say(f"undone {self._pair(key)}")
        earlier = self._session.own_answer(self._name, key)
        if earlier:  # it was a revision, and the next grade is meant for this pair too
            return self._revise_answer(earlier)
        return key

    def _latest_answer(self) -> list[_Action]:
        return [
            _Action(self._session.key(*answer.record[:2]), answer.number, answer.record.note)
            for answer in self._session.history(self._name, 1)
        ]

    def _revise(self) -> Key | None:
        answers = self._session.history(self._name, _HISTORY)
        for number, (record, *_) in enumerate(answers, 1):
            label = self._label(record.grade)
            self._say(f"{number:>3}  topic {record.topic}  {record.docid}  {label}  {record.note}")
        self._in_view = None
        chosen = self._typed("Number to revise, or Enter: ") if self._live and answers else ""
        if chosen in map(str, range(1, len(answers) + 1)):
            return self._revise_answer(answers[int(chosen) - 1])
        return None

    def _revise_answer(self, answer: Answer) -> Key | None:
        """Any other command keeps it. The result is a pair that an undo has brought back."""
        key = self._session.key(answer.record.topic, answer.record.docid)
        self._notes.setdefault(key, answer.record.note)
        said = self._ask(key)
        if said not in _COMMANDS:
            self._save(key, said, answer.number)
        elif said == "quit":
            self._leaving = True
        return self._undo() if said == "undo" else None

    def _show(self, key: Key | None) -> None:
        if key is None:
            keys = " u undo  h history  q quit" if self._live else ""
            self._say(_IDLE[self._session.idle_reason(self._name)] + keys)
            return
        card = self._session.card(self._name, key)
        topic = card.topic
        page = Text(f"\nTopic {printable(topic.id)}: {printable(topic.title)}\n", "bold")
        for part in filter(None, (topic.description, topic.narrative)):
            page.append(f"{printable(part)}\n", "not bold")
        page.append(f"\nDocument {printable(key[1])}\n", "cyan")
        text = self._session.text(card.docid)
        lines = ["(Its text is not at hand.)"] if text is None else text.splitlines()
        stretches = self._session.highlighted("\n".join(map(printable, lines)), key)
        for at, stretch in enumerate(stretches):
            page.append(stretch, "black on yellow" if at % 2 else "not bold")
        if card.grades is not None:
            given = ", ".join(map(self._label, card.grades))
            page.append(f"\n\nThe assessors said: {printable(given)}")
        if card.own:
            page.append(f"\n\nYou said: {self._label(card.own.record.grade)}. Skip to keep it.")
        if later := card.overruled_by:
            page.append(
                f"\nAnother's ruling stands: {self._label(later.grade)}. Yours replaces it."
            )
        if note := self._notes.get(key):
            page.append(f"\n\nYour note: {printable(note)}")
        if self._live:
            keys = "  ".join(f"{g} {printable(label)}" for g, label in sorted(self._grades.items()))
            done = self._session.judged_by(self._name)
            page.append(f"\n\n{keys}  ? Cannot judge\n")
            commands = "  ".join(f"{command[0]} {command}" for command in _COMMANDS)
            page.append(f"{commands}  ({done:,} judged by you)", "not bold dim")
        self._console.print(page, soft_wrap=not self._live)

    def _say_guidelines(self) -> None:
        for line in (self._session.guidelines or "The track has no guidelines.").splitlines():
            self._say(line)
        if self._live:
            self._in_view = None
            self._typed("Press Enter to go on. ")

    def _label(self, grade: float | None) -> str:
        return "Cannot judge" if grade is None else self._grades.get(int(grade), str(grade))

    def _pair(self, key: Key) -> str:
        return f"{self._session.topic(key).id} {key[1]}"

    def _say(self, text: str) -> None:
        typer.echo(printable(text))

"""The rules of judging, kept as simple as can be. It shares no code with the product.

The product works out what stands from a list of records. Here each thing that was said is an
object, and later events mark it.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

UNDO, SKIP = "undo", "skip"


@dataclass(eq=False)
class Said:
    who: str
    pair: tuple[str, str]
    grade: int | str
    """-1 for "cannot judge", or `UNDO` or `SKIP`."""
    seconds: float | None = None
    time: str = ""
    note: str = ""
    sheet: int | None = None
    """For a row of a sheet, how much had been said when the sheet was made."""
    order: int = 0
    imported: bool = False
    stale: bool = False
    undone_by: list[Said] = field(default_factory=list)
    withdrawn: int = 0
    """How many withdrawals of its assessor's answers cover it."""
    cancelled: bool = False
    """Its import is withdrawn, so it is as if it had never been said."""


class Reference:
    def __init__(self, models, adjudicators, owners, rates, usual_seconds):
        self.models, self.adjudicators, self.owners = models, adjudicators, owners
        self.rates, self.usual_seconds = rates, usual_seconds
        self.count = 0
        self.heard = defaultdict(list)
        self.imports = []
        self.withdrawals = []
        """Each is its kind and what it covers, or None once it is taken back."""

    def kept(self, who, pair):
        return [said for said in self.heard[who, pair] if not said.cancelled]

    def made(self, who, pair):
        """The answers that were accepted and not undone, whether or not they are withdrawn."""
        return [
            said
            for said in self.kept(who, pair)
            if said.grade not in (UNDO, SKIP)
            and not said.stale
            and all(undo.cancelled for undo in said.undone_by)
        ]

    def counting(self, who, pair):
        return [said for said in self.made(who, pair) if not said.withdrawn]

    def standing(self, who, pair):
        return next(reversed(self.counting(who, pair)), None)

    def from_page(self, said, saw, now):
        """Whether it is stale: it would change an answer other than the one that was on screen."""
        if said.order:  # it was sent twice
            return said.stale
        standing = self.standing(said.who, said.pair)
        if said.grade == UNDO:
            said.stale = standing is not saw
            if not said.stale:
                saw.undone_by.append(said)
        elif said.grade != SKIP:
            said.stale = standing is not None and standing is not saw
        self._hear(said, now)
        return said.stale

    def from_file(self, lines, now):
        """How many lines are new. Their own times order them."""
        new = []
        for said in sorted(lines, key=lambda said: said.time or now):
            if self._is_repeat(said):
                continue
            said.imported, said.stale = True, self._is_outdated(said)
            if said.grade == UNDO and not said.stale:  # in a file, it takes back every answer
                for earlier in self.heard[said.who, said.pair]:
                    earlier.undone_by.append(said)
            self._hear(said, now)
            new.append(said)
        if new:
            self.imports.append(new)
        return len(new)

    def withdraw_answers(self, who, topics, since):
        """Whether there were any."""
        chosen = [
            said
            for name, pair in list(self.heard)
            if name == who and (not topics or pair[0] in topics)
            for said in self.counting(who, pair)
            if said.time >= (since or "")
        ]
        for said in chosen:
            said.withdrawn += 1
        if chosen:
            self.withdrawals.append(("answers", chosen))
        return bool(chosen)

    def withdraw_import(self, number):
        if number > len(self.imports) or self.imports[number - 1][0].cancelled:
            return False
        for said in self.imports[number - 1]:
            said.cancelled = True
        self.withdrawals.append(("import", self.imports[number - 1]))
        return True

    def take_back(self, number):
        if number > len(self.withdrawals) or self.withdrawals[number - 1] is None:
            return False
        kind, covered = self.withdrawals[number - 1]
        self.withdrawals[number - 1] = None
        for said in covered:
            if kind == "import":
                said.cancelled = False
            else:
                said.withdrawn -= 1
        return True

    def answers(self):
        """The grade that stands for each assessor and pair, a model's included."""
        found = {key: self.standing(*key) for key in list(self.heard)}
        return {key: said.grade for key, said in found.items() if said}

    def qrels(self):
        """People's grades alone. A pair without a grade is left out."""
        by_pair = defaultdict(list)
        for who, pair in self.answers():
            if who not in self.models:
                by_pair[pair].append(self.standing(who, pair))
        final = {pair: self._final(answers) for pair, answers in by_pair.items()}
        return {pair: grade for pair, grade in final.items() if grade >= 0}

    def work(self):
        """Each person's judgments and seconds. All their answers to a pair are one judgment."""
        judgments, seconds = Counter(), Counter()
        for who, pair in list(self.heard):
            if who not in self.models:
                seconds[who] += sum(said.seconds or 0 for said in self.kept(who, pair))
                if made := self.made(who, pair):
                    judgments[who] += 1
                    if made[0].seconds is None:
                        seconds[who] += self.usual_seconds[who]
        return judgments, seconds

    def spend(self):
        judgments, seconds = self.work()
        return sum(
            rates.get("hourly_rate", 0) * seconds[who] / 3600
            + rates.get("per_judgment", 0) * judgments[who]
            for who, rates in self.rates.items()
        )

    def _hear(self, said, now):
        self.count += 1
        said.order, said.time = self.count, said.time or now
        self.heard[said.who, said.pair].append(said)

    def _is_repeat(self, line):
        kept, standing = self.kept(line.who, line.pair), self.standing(line.who, line.pair)
        if line.time:
            return any((said.time, said.grade) == (line.time, line.grade) for said in kept)
        if standing and standing.grade == line.grade:
            return line.note in ["", *(said.note for said in kept)]
        # A grade that was corrected or taken back does not return with an old file.
        same = [s for s in kept if s.grade == line.grade and s.order > (line.sheet or 0)]
        return bool(same) if standing else any(said.imported for said in same)

    def _is_outdated(self, line):
        standing = self.standing(line.who, line.pair)
        if line.time:
            undos = [s for s in self.kept(line.who, line.pair) if s.grade == UNDO and not s.stale]
            latest = standing or next(reversed(undos), None)
            return latest is not None and line.time < latest.time
        if standing is None or line.sheet is None or standing.order <= line.sheet:
            return False
        # The answer came after the sheet was made. Only a sheet that is no newer may be corrected.
        return standing.sheet is None or standing.sheet > line.sheet

    def _final(self, answers):
        if adjudications := [said for said in answers if said.who in self.adjudicators]:
            return max(adjudications, key=lambda said: said.order).grade
        grades = [said.grade for said in answers if said.grade >= 0]

        def strength(said):
            same_side = sum((grade > 0) == (said.grade > 0) for grade in grades)
            is_owner = said.who == self.owners[said.pair[0]]
            first = self.counting(said.who, said.pair)[0].order
            return same_side, grades.count(said.grade), is_owner, -first

        return max((s for s in answers if s.grade >= 0), key=strength).grade if grades else -1

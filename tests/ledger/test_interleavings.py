"""Random days of judging, in which the product must agree with `reference_ledger` at every step.

For a longer search: CAMPAIGN_SEEDS=3000 pytest tests/test_interleavings.py
"""

import os
import random
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from helpers import grades, source
from people import assignments_of, make_campaign, records_of
from reference_ledger import SKIP, UNDO, Reference, Said

import campaign
from campaign.config.loading import load_config
from campaign.core import records
from campaign.core.problems import InputError
from campaign.core.workers import SERIAL
from campaign.formats.sheets import SHEET_COLUMNS
from campaign.formats.tables import format_csv
from campaign.ledger.backups import export_table
from campaign.ledger.importing import import_judgments
from campaign.ledger.live import LiveTrack
from campaign.ledger.sheet import sheet_rows
from campaign.ledger.status import status_of

SEEDS = int(os.environ.get("CAMPAIGN_SEEDS", "25"))
# In these, an imported undo has the very time of a skip or a withdrawal, which few days have.
RARE_SEEDS = (224, 266)
STEPS = 40
TOPICS = ("1", "2")
PAIRS = [(topic, doc) for topic in TOPICS for doc in ("d00", "d01")]
TARIFF = {"hourly_rate": 36, "per_judgment": 0.5}
OWN_RATES = {"second": {"hourly_rate": 90}, "third": {"per_judgment": 2}}
LISTED = ("first", "second", "third", "adjudicator")
PEOPLE = (*LISTED, "organiser")
ADJUDICATORS = ("adjudicator", "organiser")
OWNERS = {"1": "first", "2": "second"}
MODEL = "labeller"
JUDGING = {
    "assessors": [{"name": name, "cost": OWN_RATES.get(name)} for name in LISTED],
    "panel": {"overlap": 1, "adjudicator": "adjudicator"},
    "cost": {**TARIFF, "seconds_per_judgment": 40, "adjudication_seconds": 70},
}


def config_in(folder):
    return make_campaign(folder, topics=2, docs=2, runs=1, judging=JUDGING)


def key_of(pair):
    return TOPICS.index(pair[0]), pair[1]


class Tab:
    """A page, which knows only what it last loaded and what it has done since."""

    def __init__(self, who):
        self.who, self.online = who, True
        self.shown = {}
        """By pair: the answer on screen, and the number or token by which the page knows it."""
        self.done, self.queue = [], []


class Day:
    """It does each thing to the product and to the reference."""

    def __init__(self, folder, seed, monkeypatch):
        self.folder, self.draw = folder, random.Random(seed)
        self.moment = datetime(2030, 1, 1, tzinfo=UTC)
        day = self

        class Clock(datetime):
            @classmethod
            def now(cls, tz=None):
                return day.moment

        monkeypatch.setattr(records, "datetime", Clock)
        self.config = config_in(folder / "live")
        self.assignments = assignments_of(self.config)
        rates = {who: OWN_RATES.get(who, TARIFF) for who in PEOPLE}
        seconds = {who: 70 if who in ADJUDICATORS else 40 for who in PEOPLE}
        self.reference = Reference({MODEL}, ADJUDICATORS, OWNERS, rates, seconds)
        # A day with few people, pairs and kinds of step has long histories of one pair.
        self.people = self.some(PEOPLE)
        self.pairs = self.some(PAIRS)
        self.tabs = [Tab(who) for who in self.people for _ in range(2)]
        self.files, self.sheets, self.tokens = [], [], 0
        self.steps = [self.answer] * 4 + self.some(
            [self.undo] * 2
            + [self.skip, self.reload, self.reload, self.toggle_network, self.restart]
            + [self.import_grades, self.import_dated, self.import_labels, self.import_again]
            + [self.make_sheet, self.return_sheet, self.return_sheet]
            + [self.withdraw_answers, self.withdraw_import, self.take_back, self.take_back],
            least=8,
        )

    def some(self, items, least=1):
        return self.draw.sample(items, self.draw.randint(least, len(items)))

    def time(self, minutes=0):
        return (self.moment + timedelta(minutes=minutes)).isoformat(timespec="milliseconds")

    def grade(self):
        return self.draw.choice([-1, 0, 0, 1, 1, 2, 3])

    def step(self):
        self.moment += timedelta(minutes=self.draw.choice([0, 1, 1]))
        self.draw.choice(self.steps)()

    def answer(self):
        """To a pair that is handed out, or to any: a revision, or one from an old hand."""
        tab, pair = self.draw.choice(self.tabs), self.draw.choice(self.pairs)
        if tab.online and self.draw.random() < 0.3:
            for topic, doc in self.assignments.hand(tab.who):
                pair = TOPICS[topic], doc
                assert self.reference.standing(tab.who, pair) is None
        before = tab.shown.get(pair, (None, 0))
        tab.shown[pair] = self.send(tab, pair, self.grade(), before)
        tab.done.append((pair, tab.shown[pair], before))

    def undo(self):
        if tabs := [tab for tab in self.tabs if tab.done]:
            tab = self.draw.choice(tabs)
            pair, answer, before = tab.done.pop()
            tab.shown[pair] = before
            self.send(tab, pair, UNDO, answer)

    def skip(self):
        self.send(self.draw.choice(self.tabs), self.draw.choice(self.pairs), SKIP, (None, 0))

    def send(self, tab, pair, grade, saw):
        self.tokens += 1
        said, token = Said(tab.who, pair, grade, self.draw.randint(1, 60)), f"t{self.tokens}"
        tab.queue.append((said, token, saw))
        if tab.online:
            self.deliver(tab)
        return said, token

    def deliver(self, tab):
        for said, token, (saw, seen) in tab.queue:
            stale = self.reference.from_page(said, saw, self.time())
            who, key = said.who, key_of(said.pair)
            if said.grade == SKIP:
                self.assignments.skip(who, key, said.seconds, token)
            elif said.grade == UNDO:
                assert self.assignments.undo(who, key, said.seconds, token, seen).stale == stale
            else:
                grade = None if said.grade < 0 else said.grade
                assert (
                    self.assignments.answer(who, key, grade, said.seconds, "", token, seen)[1]
                    == stale
                )
        if self.draw.random() < 0.7:  # or else the replies were lost, and all is sent again
            tab.queue.clear()

    def toggle_network(self):
        tab = self.draw.choice(self.tabs)
        tab.online = not tab.online
        if tab.online:
            self.deliver(tab)

    def reload(self):
        if (tab := self.draw.choice(self.tabs)).online:
            history = {
                each.record[:2]: each.number for each in self.assignments.history(tab.who, 99)
            }
            tab.shown = {p: (self.reference.standing(tab.who, p), n) for p, n in history.items()}

    def restart(self):
        self.assignments.close()
        self.assignments = assignments_of(self.config)

    def import_grades(self, who=None):
        who = who or self.draw.choice(self.people)
        lines = [Said(who, pair, max(self.grade(), 0)) for pair in self.some(self.pairs)]
        text = "".join(f"{said.pair[0]} 0 {said.pair[1]} {said.grade}\n" for said in lines)
        self.bring(text, lines, who)

    def import_labels(self):
        self.import_grades(MODEL)

    def import_dated(self):
        draw, lines = self.draw, []
        for minutes in draw.sample(range(-12, 2), draw.randint(1, 3)):
            grade = UNDO if draw.random() < 0.2 else self.grade()
            said = Said(draw.choice(self.people), draw.choice(self.pairs), grade)
            lines.append(replace(said, seconds=draw.choice([None, 7]), time=self.time(minutes)))
        rows = [(*said.pair, said.who, said.grade, said.seconds, said.time) for said in lines]
        text = format_csv(("topic", "docid", "assessor", "grade", "seconds", "time"), rows)
        self.bring(text.replace(".000+00:00", "Z"), lines, None)

    def make_sheet(self):
        who = self.draw.choice(self.people)
        if rows := sheet_rows(read_track(self.config), {}, who):
            self.sheets.append((who, rows, self.reference.count))

    def return_sheet(self):
        """The same sheet may come back several times, filled in differently."""
        if self.sheets:
            who, rows, made = self.draw.choice(self.sheets)
            filled = [
                [*row[:2], self.grade(), self.draw.choice(["", "", "why"]), *row[4:]]
                for row in self.some(rows)
            ]
            lines = [Said(who, (t, d), g, note=note, sheet=made) for t, d, g, note, *_ in filled]
            self.bring(format_csv(SHEET_COLUMNS, filled), lines, who)

    def import_again(self):
        if self.files:
            self.bring(*self.draw.choice(self.files))

    def bring(self, text, lines, who):
        self.files.append((text, lines, who))
        new = self.reference.from_file([replace(s, undone_by=[]) for s in lines], self.time())
        with self.assignments.current() as track:
            done = import_judgments(track, source(text), who, model_labelled=who == MODEL)
        assert len(done.added) == new

    def withdraw_answers(self):
        who, topics = self.draw.choice([*self.people, MODEL]), self.draw.choice([(), ("1",)])
        since = self.draw.choice([None, self.time(-5)])
        self.in_both("withdraw_answers", who, topics, since)

    def withdraw_import(self):
        self.in_both("withdraw_import", self.draw.randint(1, len(self.reference.imports) + 1))

    def take_back(self):
        self.in_both("take_back", self.draw.randint(1, len(self.reference.withdrawals) + 1))

    def in_both(self, action, *arguments):
        if getattr(self.reference, action)(*arguments):
            getattr(self.assignments, action)(*arguments)
        else:
            with pytest.raises(InputError):
                getattr(self.assignments, action)(*arguments)

    def check(self, assignments):
        """What a running server knows, and `status`."""
        reference, (judgments, seconds) = self.reference, self.reference.work()
        with assignments.current() as track:
            assert answers_of(track) == reference.answers()
            dispatcher = track.dispatcher
            labels = {
                (TOPICS[topic], dispatcher.keys[at][1]): grade
                for topic, labelled in enumerate(dispatcher.queue.labels)
                for at, grade in labelled.items()
            }
            assert {pair: g for pair, g in labels.items() if g >= 0} == reference.qrels()
            usage, status = dispatcher.expenses.spent().sum(), status_of(track)
        assert usage.seconds == pytest.approx(seconds.total())
        assert dispatcher.loop.meter.amount("money", usage) == pytest.approx(reference.spend())
        hours = {each.assessor: each.hours * 3600 for each in status.assessors if each.hours}
        assert hours == pytest.approx(dict(+seconds))
        self.check_cost(status.cost)
        assert status.cost.judgments == judgments.total()

    def check_cost(self, cost):
        assert cost.hours * 3600 == pytest.approx(self.reference.work()[1].total())
        assert cost.money == pytest.approx(self.reference.spend())

    def check_run(self, config):
        if qrels := self.reference.qrels():  # a campaign without a grade is not run
            track = campaign.run(config, jobs=1).tracks[0]
            assert grades(track) == qrels
            self.check_cost(track.effort.cost)

    def check_backups(self):
        if not (kept := records_of(self.config)):
            return
        for current, full in ((False, True), (False, False), (True, False)):
            text = format_csv(*export_table(kept, None, current=current, full=full).records())
            if text.count("\n") == 1:
                assert not self.reference.answers()
                continue
            config = config_in(self.folder / "restored")
            (config.parent / "judgments.db").unlink(missing_ok=True)
            import_judgments(read_track(config), source(text))
            if full:
                with closing(assignments_of(config)) as assignments:
                    self.check(assignments)
                self.check_run(config)
            else:
                assert answers_of(read_track(config)) == self.reference.answers()


def read_track(config):
    return LiveTrack.read(load_config(config), None, SERIAL)


def answers_of(track):
    log = track.worklog
    return {
        (who, answer.record[:2]): -1 if answer.record.grade is None else answer.record.grade
        for layer in (log.answers, log.model_labels)
        for answers in layer.values()
        for who, answer in answers.items()
    }


@pytest.mark.parametrize("seed", sorted({*range(SEEDS), *RARE_SEEDS}))
def test_any_interleaving_agrees_with_the_reference(tmp_path, monkeypatch, seed):
    day = Day(tmp_path, seed, monkeypatch)
    # Runs and restores are slow, so only some days have them after every step.
    every = 1 if seed % 100 == 0 else STEPS
    try:
        for step in range(1, STEPS + 1):
            day.step()
            day.check(day.assignments)
            if step % every == 0:
                day.check_run(day.config)
                day.check_backups()
    finally:
        day.assignments.close()

"""A ledger's status, for the terminal and the organiser's page."""

from collections.abc import Iterator, Mapping
from datetime import date

from campaign.core.problems import counted, listing
from campaign.judging.withdrawal import Batch
from campaign.ledger import assessor_tables as assessors
from campaign.ledger.status import Spend, Status
from campaign.render.blocks import Block, Bullets, Heading, Paragraph, Table, decimal
from campaign.track.progress_sentences import progress_sentences

_SHOWN_DISPUTES = 20
_TITLE_LENGTH = 26


def status_report(status: Status) -> Iterator[Block]:
    yield Heading(f"Track {status.track}", 2)
    yield Bullets([*summary(status), *agreed(status)])
    flagged = [(each, flag) for each in status.assessors for flag in each.flags]
    if flagged:
        yield Heading("Worth a look", 3)
        yield Bullets([assessors.flag_sentence(*each) for each in flagged])
    tables = {
        "Topics": _topic_table(status),
        "Assessors": assessors.work_table(status),
        "Their grades, and their agreement with the others": assessors.grade_table(status),
        "Models": assessors.model_table(status),
        assessors.agreement_title(status): assessors.agreement_table(status),
        "Imports": _import_table(status),
        "Withdrawals": _withdrawal_table(status),
        "To adjudicate": _dispute_table(status),
    }
    for title, table in tables.items():
        if table.rows:
            yield from (Heading(title, 3), table)
    if (more := len(status.disputes) - _SHOWN_DISPUTES) > 0:
        yield Paragraph(f"And {more:,} more. The organiser's page and `--format json` list all.")


def summary(status: Status) -> list[str]:
    return [*progress_sentences(status.progress), *_cost(status), *_forecast(status)]


def agreed(status: Status) -> Iterator[str]:
    if shared := status.agreement.shared:
        yield (
            f"On {counted(shared, 'pair')} judged more than once, Cohen's κ is "
            f"{decimal(status.agreement.mean('kappa'), 2)} and Krippendorff's α is "
            f"{decimal(status.agreement.alpha, 2)}."
        )


def _forecast(status: Status) -> Iterator[str]:
    if not status.finish:
        return
    left = status.remaining
    price = "" if left.money is None else f", which will cost {money(status, left.money)}"
    end = "the budget runs out" if status.progress.beyond_budget else "the team finishes"
    yield (
        f"At {status.seconds_per_judgment:,.1f} s a judgment, {left.hours:,.2f} hours remain"
        f"{price}. With full working days from today, {end} on "
        f"{weekday(status.finish)} {status.finish}."
    )
    for each in status.assessors:
        if each.assessor == status.busiest:
            yield (
                f"That date waits on {each.assessor}, who has {each.to_do:,} of the "
                f"{counted(status.progress.to_do, 'judgment')} to come."
            )
    if status.disputes:
        yield "Rulings on disagreements come on top of these hours and this date."


def _overhead(status: Status) -> Iterator[str]:
    if status.overhead.hours:
        price = f" and {money(status, status.overhead.money)}" if status.overhead.money else ""
        yield (
            f"The spend includes {status.overhead.hours:,.2f} hours{price} for topic development "
            "and training."
        )


def weekday(day: str) -> str:
    return f"{date.fromisoformat(day):%A}"


def money(status: Status, amount: float) -> str:
    return f"{amount:,.2f} {status.currency or ''}".rstrip()


def against_budget(status: Status, spend: Spend) -> str:
    if spend.unit == "money":
        return f"{spend.spent:,.2f} of {money(status, spend.budget)}"
    places = 2 if spend.unit == "hours" else 0
    return f"{spend.spent:,.{places}f} of {spend.budget:,.{places}f} {spend.unit}"


def _who_said(grades: Mapping[str, float | None]) -> str:
    return ", ".join(f"{who}: {'?' if grade is None else grade}" for who, grade in grades.items())


def importers(batch: Batch) -> str:
    names = listing(batch.assessors)
    return f"{names} (model-labelled)" if batch.model_labelled else names


def _cost(status: Status) -> Iterator[str]:
    cost = status.cost
    paid = "" if cost.money is None else f", at a cost of {money(status, cost.money)}"
    yield f"So far: {counted(cost.judgments, 'judgment')} in {cost.hours:,.2f} hours{paid}."
    yield from _overhead(status)
    if labels := sum(each.labels for each in status.models):
        yield f"Model-labelled: {counted(labels, 'label')}, outside the qrels, queue and budget."
    for spend in status.spend:
        yield f"Spent of the budget: {against_budget(status, spend)}."


def _topic_table(status: Status) -> Table:
    rows = [
        [
            each.topic,
            _shortened(each.title),
            *(f"{n:,}" for n in (each.pool, each.judgments, each.to_do, each.relevant)),
            decimal(each.hours, 2),
        ]
        for each in status.topics
    ]
    return Table(["Topic", "Title", "Pool", "Judgments", "To do", "Relevant", "Hours"], rows, 2)


def _shortened(title: str) -> str:
    """So that a topic's figures fit on one line of a terminal."""
    return title if len(title) <= _TITLE_LENGTH else f"{title[: _TITLE_LENGTH - 1]}…"


def _import_table(status: Status) -> Table:
    rows = [
        [
            str(each.number),
            each.source,
            importers(each),
            "counts" if each.in_force else "withdrawn",
            assessors.minute(each.time),
            f"{each.records:,}",
        ]
        for each in status.imports
    ]
    return Table(["Import", "File", "By", "State", "Latest (UTC)", "Records"], rows, 4)


def _withdrawal_table(status: Status) -> Table:
    rows = [
        [
            str(each.number),
            each.source,
            "in force" if each.in_force else "taken back",
            assessors.minute(each.time),
            f"{each.records:,}",
        ]
        for each in status.withdrawals
    ]
    return Table(["Withdrawal", "Of", "State", "Time (UTC)", "Records"], rows, 3)


def _dispute_table(status: Status) -> Table:
    shown = status.disputes[:_SHOWN_DISPUTES]
    rows = [[each.topic, each.docid, _who_said(each.grades)] for each in shown]
    return Table(["Topic", "Document", "Grades"], rows, 3)

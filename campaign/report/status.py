"""A ledger's status, for the terminal and the organiser's page."""

from collections.abc import Iterator

from campaign.core.problems import counted
from campaign.pipeline.status import Spend, Status
from campaign.report.blocks import Block, Bullets, Heading, Paragraph, Table, decimal
from campaign.report.progress import progress_sentences

SHOWN_DISPUTES = 20


def status_report(status: Status) -> Iterator[Block]:
    yield Heading(f"Track {status.track}", 2)
    yield Bullets([*progress_sentences(status.progress), *_cost(status), *agreed(status)])
    topics = [
        [
            each.topic,
            each.title,
            *(f"{n:,}" for n in (each.pool, each.judgments, each.to_do, each.relevant)),
            decimal(each.hours, 2),
        ]
        for each in status.topics
    ]
    yield Heading("Topics", 3)
    yield Table(["Topic", "Title", "Pool", "Judgments", "To do", "Relevant", "Hours"], topics, 2)
    tables = assessor_table(status), agreement_table(status), dispute_table(status)
    for title, table in zip(("Assessors", "Agreement", "To adjudicate"), tables, strict=True):
        if table.rows:
            yield from (Heading(title, 3), table)
    if len(status.disputes) > SHOWN_DISPUTES:
        yield Paragraph(f"And {len(status.disputes) - SHOWN_DISPUTES:,} more.")


def assessor_table(status: Status) -> Table:
    rows = [
        [
            each.assessor + " (model-labelled)" * each.model_labelled,
            (each.latest or "–")[:16].replace("T", " "),
            f"{each.judgments:,}",
            f"{each.cannot_judge:,}",
            decimal(each.hours, 2),
            decimal(each.median_seconds, 1),
        ]
        for each in status.assessors
    ]
    header = ["Assessor", "Latest (UTC)", "Judgments", "Cannot judge", "Hours", "Median seconds"]
    return Table(header, rows, 2)


def agreement_table(status: Status) -> Table:
    names = status.progress.assessors
    rows = [
        [
            f"{names[pair.first]} and {names[pair.second]}",
            f"{pair.shared:,}",
            *(decimal(value, 2) for value in (pair.kappa, pair.binary_kappa, pair.overlap)),
        ]
        for pair in status.agreement.pairs
    ]
    return Table(["Assessors", "Shared", "κ on grades", "κ on relevance", "Overlap"], rows)


def dispute_table(status: Status) -> Table:
    rows = [
        [
            each.topic,
            each.docid,
            ", ".join(f"{who}: {'?' if g is None else g}" for who, g in each.grades.items()),
        ]
        for each in status.disputes[:SHOWN_DISPUTES]
    ]
    return Table(["Topic", "Document", "Grades"], rows, 3)


def agreed(status: Status) -> Iterator[str]:
    if shared := status.agreement.shared:
        yield (
            f"On {counted(shared, 'pair')} judged more than once, Cohen's κ is "
            f"{decimal(status.agreement.mean('kappa'), 2)} and Krippendorff's α is "
            f"{decimal(status.agreement.alpha, 2)}."
        )


def money(status: Status, amount: float) -> str:
    return f"{amount:,.2f} {status.currency or ''}".rstrip()


def against_budget(status: Status, spend: Spend) -> str:
    if spend.unit == "money":
        return f"{spend.spent:,.2f} of {money(status, spend.budget)}"
    places = 2 * (spend.unit == "hours")
    return f"{spend.spent:,.{places}f} of {spend.budget:,.{places}f} {spend.unit}"


def _cost(status: Status) -> Iterator[str]:
    cost, left = status.cost, status.remaining
    paid = "" if cost.money is None else f", at a cost of {money(status, cost.money)}"
    yield f"So far: {counted(cost.judgments, 'judgment')} in {cost.hours:,.2f} hours{paid}."
    if labels := status.progress.model_labelled:
        yield f"Model-labelled: {counted(labels, 'label')}, outside the qrels, queue and budget."
    for spend in status.spend:
        yield f"Spent of the budget: {against_budget(status, spend)}."
    if status.finish:
        yield (
            f"At {status.seconds_per_judgment:,.1f} s a judgment, {left.hours:,.2f} hours remain. "
            f"Working full days from today, the team finishes on {status.finish}."
        )

"""The assessors and models of a ledger's status, in tables and sentences."""

from campaign.core.problems import counted
from campaign.ledger.assessor_status import AssessorStatus
from campaign.ledger.flags import Flag
from campaign.ledger.status import Status
from campaign.render.blocks import Table, decimal

_SHOWN_PAIRS = 20


def work_table(status: Status) -> Table:
    people = status.assessors
    columns = {
        "Assessor": [each.assessor for each in people],
        "Judgments": [f"{each.judgments:,}" for each in people],
        "To do": [f"{each.to_do:,}" for each in people],
        "On sheets": [f"{each.on_sheets:,}" for each in people],
        "Median seconds": [decimal(each.median_seconds, 1) for each in people],
        "Hours": [decimal(each.hours, 2) for each in people],
        "Pay": [decimal(each.pay, 2) for each in people],
        "Latest (UTC)": [minute(each.latest) for each in people],
    }
    if status.cost.money is None:
        del columns["Pay"]
    return Table(list(columns), list(zip(*columns.values(), strict=True)))


def grade_table(status: Status) -> Table:
    grades = sorted({grade for each in status.assessors for grade in each.grades})
    rows = [
        [
            each.assessor,
            *(share(each.grades.get(grade, 0), each.judgments) for grade in grades),
            share(each.cannot_judge, each.judgments),
            f"{each.agreement.shared:,}",
            decimal(each.agreement.kappa, 2),
            decimal(each.agreement.correlation, 2),
            f"{each.stale:,}",
            f"{each.withdrawn:,}",
        ]
        for each in status.assessors
    ]
    header = ["Assessor", *(f"Grade {grade}" for grade in grades), "Cannot judge"]
    return Table([*header, "Shared", "κ", "Correlation", "Stale", "Withdrawn"], rows)


def model_table(status: Status) -> Table:
    rows = [
        [each.model, f"{each.labels:,}", decimal(each.tokens or None, 0), decimal(each.cost, 2)]
        for each in status.models
    ]
    return Table(["Model", "Labels", "Tokens", "Price"], rows)


def agreement_title(status: Status) -> str:
    if len(status.agreement.pairs) > _SHOWN_PAIRS:
        return f"Agreement of the {_SHOWN_PAIRS} pairs of assessors who share the most"
    return "Agreement"


def agreement_table(status: Status) -> Table:
    names = status.progress.assessors
    rows = [
        [
            f"{names[pair.first]} and {names[pair.second]}",
            f"{pair.shared:,}",
            *(decimal(value, 2) for value in (pair.kappa, pair.binary_kappa, pair.overlap)),
        ]
        for pair in sorted(status.agreement.pairs, key=lambda pair: -pair.shared)[:_SHOWN_PAIRS]
    ]
    return Table(["Assessors", "Shared", "κ on grades", "κ on relevance", "Overlap"], rows)


def flag_sentence(person: AssessorStatus, flag: Flag) -> str:
    name = person.assessor
    if flag.kind == "fast":
        usual = ""
        if flag.usual and flag.usual >= 2 * flag.value:
            usual = f", where {flag.usual:,.0f} s is usual"
        return (
            f"{name} answers too fast to be reading: a median of {flag.value:.1f} s over "
            f"{counted(flag.evidence, 'answer')}{usual}."
        )
    if flag.kind == "poor agreement":
        return (
            f"{name} hardly agrees with the others: on {counted(flag.evidence, 'shared pair')}, "
            f"the grades have a correlation of {flag.value:z.2f}. "
            "Read some to see which side is right."
        )
    counts = {f"grade {grade}": count for grade, count in person.grades.items()}
    counts["“Cannot judge”"] = person.cannot_judge
    same = f"{flag.evidence - flag.value:,.0f} of" if flag.value else "all"
    return (
        f"{name} gave {max(counts, key=counts.__getitem__)} in {same} "
        f"{counted(flag.evidence, 'answer')}. "
        f"On these topics, about {flag.usual:,.0f} would be expected to differ."
    )


def share(part: float, whole: float) -> str:
    """Never 0% or 100% by rounding alone."""
    if not whole:
        return "–"
    if 0 < part / whole < 0.01:
        return "<1%"
    return ">99%" if 0.99 < part / whole < 1 else f"{part / whole:.0%}"


def minute(time: str | None) -> str:
    return (time or "–")[:16].replace("T", " ")

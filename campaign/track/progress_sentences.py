"""How far a ledger has come, in sentences."""

from collections.abc import Iterator

from campaign.core.problems import counted
from campaign.track.progress import LedgerProgress


def progress_sentences(progress: LedgerProgress) -> Iterator[str]:
    yield _headline(progress)
    if progress.outside_pool:
        yield f"It also covers {counted(progress.outside_pool, 'pair')} outside the pool."
    if progress.disputes:
        yield (
            f"Assessors differ on {counted(progress.disputes, 'pair')} without a ruling, "
            "so the panel's merge rule decides."
        )
    if progress.discarded:
        yield (
            f"The spend includes {counted(progress.discarded, 'judgment')} that no longer count, "
            "being withdrawn or on topics that the track has dropped."
        )
    if progress.stale:
        yield (
            f"The ledger keeps {counted(progress.stale, 'stale answer')} from old tabs or sheets. "
            "In each case the assessor's newer answer stands."
        )
    if progress.untimed:
        yield f"The tariff's time stands in for {counted(progress.untimed, 'untimed judgment')}."


def _headline(progress: LedgerProgress) -> str:
    pairs = f"{progress.pool_judged:,} of {counted(progress.pool, 'pooled pair')}"
    made, to_do = progress.judgments_in_pool, progress.to_do
    if progress.state == "stopped by the budget":
        return (
            f"The budget has stopped the judging: the ledger covers {pairs}, and the pool wants "
            f"{counted(progress.beyond_budget, 'more judgment')}."
        )
    if progress.state == "adjudicating":
        return f"Only adjudication is left: the ledger covers {pairs}."
    if progress.state == "complete":
        return f"Judging is complete: the ledger covers {pairs}."
    if (made, made + to_do) == (progress.pool_judged, progress.pool):  # one judgment a pair
        return (
            f"Judging is {progress.percent}% done: the ledger covers {pairs}, with "
            f"{counted(to_do, 'judgment')} still to come. Any scores are provisional."
        )
    planned = "that the budget will pay for" if progress.beyond_budget else "planned"
    return (
        f"Judging is {progress.percent}% done: {made:,} of the {made + to_do:,} judgments "
        f"{planned} are made. They cover {pairs}. Any scores are provisional."
    )

"""How far a ledger has come, in sentences."""

from collections.abc import Iterator

from campaign.core.problems import counted
from campaign.pipeline.progress import LedgerProgress


def progress_sentences(progress: LedgerProgress) -> Iterator[str]:
    pairs = f"{progress.pool_judged:,} of {counted(progress.pool, 'pooled pair')}"
    if progress.to_do:
        yield (
            f"Judging is {progress.percent}% done: the ledger covers {pairs}, with "
            f"{counted(progress.to_do, 'judgment')} still to come. Any scores are provisional."
        )
    else:
        yield f"Judging is complete: the ledger covers {pairs}."
    if progress.outside_pool:
        yield f"It also covers {counted(progress.outside_pool, 'pair')} outside the pool."
    if progress.disputes:
        yield (
            f"Assessors differ on {counted(progress.disputes, 'pair')} without a ruling, "
            "so the panel's merge rule decides."
        )
    if progress.model_labelled:
        yield (
            f"Model-labelled: {progress.model_labelled:,} of "
            f"{counted(progress.judgments, 'judgment')}."
        )
    if progress.untimed:
        yield f"The tariff's time stands in for {counted(progress.untimed, 'untimed judgment')}."

"""A plan for each track: what every depth costs, what it will buy, and which to choose."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from campaign.config.loading import Config
from campaign.core.arrays import Mask
from campaign.core.matches import Matches
from campaign.core.problems import Problem, notice, quoted, refusal, suggestion
from campaign.core.runs import RunSet
from campaign.core.workers import SERIAL, Workers
from campaign.inference.model import unlabelled
from campaign.planning.advice import recommend, trade_offs
from campaign.planning.forecast import Forecast, Outcomes, labellings, outcomes
from campaign.planning.inputs import Survey
from campaign.planning.outlook import topic_outlooks
from campaign.planning.prices import Cap, PriceList
from campaign.planning.result import Allowance, Basis, CapRow, DepthRow, Plan, PlanOptions
from campaign.track.cache import RememberingReader
from campaign.track.inputs import TrackReader
from campaign.track.staffing import Staff, read_staff

# Forecasts are measured from pilots of about a fifth of the pool.
_THIN_PILOT = 0.1


@dataclass(frozen=True, eq=False)
class _Evidence:
    prices: dict[Cap, PriceList]
    forecasts: Sequence[Forecast | None]
    labellings: Mask | None


def plan_campaign(
    config: Config,
    options: PlanOptions | None = None,
    workers: Workers = SERIAL,
    on_runs: Callable[[RunSet], None] | None = None,
) -> list[Plan]:
    """`on_runs` sees a track's runs once they are read, before anything is forecast."""
    options, names = options or PlanOptions(), [track.name for track in config.campaign.tracks]
    if options.track is not None and options.track not in names:
        cause = f"there is no track {quoted(options.track)}"
        raise refusal("plan", cause, suggestion(options.track, names), str(config.file))
    chosen = (at for at, name in enumerate(names) if options.track in (None, name))
    return [_plan_track(RememberingReader(config, at), options, workers, on_runs) for at in chosen]


def _plan_track(
    reader: RememberingReader,
    options: PlanOptions,
    workers: Workers,
    on_runs: Callable[[RunSet], None] | None,
) -> Plan:
    track, staff, seed = reader.track, read_staff(reader), reader.config.campaign.seed
    budget = _budget(reader, staff, options)
    survey = Survey.of(reader, staff, options.depths, budget, workers)
    if on_runs:
        on_runs(survey.runs)
    basis = _basis(reader, survey)
    if basis == "simulated":
        evidence = _simulated(reader, staff, survey, options.seeds, workers)
    else:
        evidence = _observed(survey, seed, workers)
    prices, pricing = evidence.prices[track.pool.runs_per_group], survey.pricing
    best_rank = pricing.best_rank[track.pool.runs_per_group]
    # A replay has paid for nothing yet, however many labels it has.
    waiting = unlabelled(survey.labels.on(pricing.pairs)) | (basis != "recorded")

    def row(depth: int, forecast: Forecast | None = None) -> DepthRow:
        cost, left = prices.cost(depth), int(np.count_nonzero(waiting & (best_rank <= depth)))
        if basis == "simulated":
            return DepthRow(depth, cost, round(cost.judgments / prices.passes), forecast, False)
        exact = not survey.unlabelled[survey.pool.to_depth(depth)].any()
        return DepthRow(depth, cost, left, forecast, exact)

    rows = list(map(row, survey.depths, evidence.forecasts, strict=True))
    affordable = prices.affordable(budget) if budget else None
    aim = survey.depths[-1] if affordable is None else min(affordable, survey.depths[-1])
    grouped = any(entrant.group for entrant in survey.runs.entrants)
    advice = recommend(rows, row, aim, grouped)
    trade_budget = budget or prices.spent(aim if advice.reason == "pilot" else advice.row.depth)
    in_progress = basis == "recorded" and survey.can_forecast and len(survey.belief.open)
    next_pool = waiting & (best_rank <= advice.row.depth) & (advice.reason != "unaffordable")
    return Plan(
        name=track.name,
        basis=basis,
        options=options,
        topics=len(survey.runs.topics),
        runs=len(survey.runs),
        pooled_runs=len(survey.pool.contributors),
        grouped=grouped,
        labels=int(np.count_nonzero(survey.labels.judged)),
        labels_beyond=int(np.count_nonzero(survey.labels.judged & ~survey.deepest)),
        currency=staff.tariff.currency,
        rows=rows,
        caps=[
            CapRow(
                cap,
                len(pricing.pooled[cap]),
                list(map(own.cost, survey.depths)),
                own.affordable(budget) if budget else None,
            )
            for cap, own in evidence.prices.items()
        ],
        budget=budget,
        affordable=(affordable, prices.cost(affordable)) if affordable else None,
        trade_budget=trade_budget,
        trade_offs=trade_offs(
            survey, prices, trade_budget, evidence.labellings, options.miss, seed
        ),
        outlook=topic_outlooks(survey.belief, Matches.concat(survey.matches), survey.threshold)
        if in_progress
        else [],
        recommendation=advice,
        next_pool=None if basis == "simulated" else pricing.pairs.subset(next_pool),
        notices=[*reader.notices, *_notices(reader, survey, basis)],
    )


def _basis(reader: TrackReader, survey: Survey) -> Basis:
    if reader.track.runs.synthetic:
        return "simulated"
    if reader.track.judging.truth:
        return "truth"
    return "runs" if survey.unlabelled.all() else "recorded"


def _budget(reader: TrackReader, staff: Staff, options: PlanOptions) -> Allowance | None:
    if options.money is not None and not staff.tariff.has_prices:
        remedy = "Set `judging.cost.hourly_rate`, or give the budget in hours."
        raise reader.refusal("the budget is in money, but nothing has a price", remedy, "judging")
    if options.money is not None:
        return Allowance("money", options.money)
    return None if options.hours is None else Allowance("hours", options.hours)


def _observed(survey: Survey, seed: int, workers: Workers) -> _Evidence:
    if not survey.can_forecast:
        return _Evidence(survey.pricing.prices, [None] * len(survey.depths), None)
    relevant = labellings(survey.belief, survey.threshold, seed)
    forecasts = outcomes(survey.ladder, relevant, seed, workers).forecasts()
    return _Evidence(survey.pricing.prices, forecasts, relevant)


def _simulated(
    reader: RememberingReader, staff: Staff, first: Survey, count: int, workers: Workers
) -> _Evidence:
    start, depths = reader.config.campaign.seed, first.depths
    # Every campaign is priced equally deep, so that their mean is a price at every depth.
    reach = next(iter(first.pricing.prices.values())).reach

    def one(seed: int) -> tuple[dict[Cap, PriceList], Outcomes]:
        own = RememberingReader(reader.config.with_seed(seed), reader.index, memory=reader.memory)
        return _measured(Survey.of(own, staff, depths, None, SERIAL, reach), seed)

    others = workers.repeat("Simulating campaigns", one, range(start + 1, start + count))
    done = [_measured(first, start), *others]
    prices = {
        cap: PriceList.mean([own.get(cap) or _loosest(own, cap) for own, _ in done])
        for cap in first.pricing.prices
    }
    forecasts = Outcomes.concat([found for _, found in done]).forecasts(few=True)
    return _Evidence(prices, forecasts, first.labels.grade[np.newaxis] >= first.threshold)


def _measured(survey: Survey, seed: int) -> tuple[dict[Cap, PriceList], Outcomes]:
    relevant = survey.labels.grade[np.newaxis] >= survey.threshold
    return survey.pricing.prices, outcomes(survey.ladder, relevant, seed, SERIAL)


def _loosest(prices: dict[Cap, PriceList], cap: Cap) -> PriceList:
    """The list that stands for a cap which pools the same runs as a looser one."""
    looser = (own for other, own in prices.items() if other is None or (cap and other > cap))
    return next(looser, list(prices.values())[-1])


def _notices(reader: TrackReader, survey: Survey, basis: Basis) -> Iterator[Problem]:
    if not reader.track.pool.is_whole:
        cause = "the plan is for judging whole depth pools"
        yield notice("plan", cause, "It ignores `pool.strategy`, `pool.budget` and `pool.stop`.")
    if basis in ("runs", "simulated"):
        return
    share = float(np.mean(~survey.unlabelled[survey.deepest]))
    if not share:
        cause = "no judged pair is in the pool, so nothing is forecast"
        yield notice("plan", cause, "Are the document ids spelt alike on both sides?")
    elif not survey.can_forecast:
        cause = "the pool's judgments are not of both kinds, so nothing is forecast"
        yield notice("plan", cause, "Judge more, and list non-relevant documents too.")
    elif share < _THIN_PILOT:
        cause = f"only {share:.1%} of the deepest pool is judged, so its forecasts reach far"
        yield notice(
            "plan", cause, "Trust them less than their intervals say, or lower the depths."
        )

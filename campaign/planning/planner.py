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
from campaign.planning.inputs import PlanInputs
from campaign.planning.outlook import topic_outlooks
from campaign.planning.prices import Cap, PriceList
from campaign.planning.result import Allowance, Basis, CapRow, DepthRow, Plan, PlanOptions
from campaign.track.cache import CachingReader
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
    return [_plan_track(CachingReader(config, at), options, workers, on_runs) for at in chosen]


def _plan_track(
    reader: CachingReader,
    options: PlanOptions,
    workers: Workers,
    on_runs: Callable[[RunSet], None] | None,
) -> Plan:
    track, staff, seed = reader.track, read_staff(reader), reader.config.campaign.seed
    budget = _budget(reader, staff, options)
    plan_inputs = PlanInputs.of(reader, staff, options.depths, budget, workers)
    if on_runs:
        on_runs(plan_inputs.runs)
    basis = _basis(reader, plan_inputs)
    if basis == "simulated":
        evidence = _simulated(reader, staff, plan_inputs, options.seeds, workers)
    else:
        evidence = _observed(plan_inputs, seed, workers)
    prices, pricing = evidence.prices[track.pool.runs_per_group], plan_inputs.pricing
    best_rank = pricing.best_rank[track.pool.runs_per_group]
    # A replay has paid for nothing yet, however many labels it has.
    waiting = unlabelled(plan_inputs.labels.on(pricing.pairs)) | (basis != "recorded")

    def row(depth: int, forecast: Forecast | None = None) -> DepthRow:
        cost, left = prices.cost(depth), int(np.count_nonzero(waiting & (best_rank <= depth)))
        if basis == "simulated":
            return DepthRow(depth, cost, round(cost.judgments / prices.passes), forecast, False)
        exact = not plan_inputs.unlabelled[plan_inputs.pool.to_depth(depth)].any()
        return DepthRow(depth, cost, left, forecast, exact)

    rows = list(map(row, plan_inputs.depths, evidence.forecasts, strict=True))
    affordable = prices.affordable(budget) if budget else None
    aim = plan_inputs.depths[-1] if affordable is None else min(affordable, plan_inputs.depths[-1])
    grouped = any(metadata.group for metadata in plan_inputs.runs.run_metadata)
    advice = recommend(rows, row, aim, grouped)
    trade_budget = budget or prices.spent(aim if advice.reason == "pilot" else advice.row.depth)
    in_progress = basis == "recorded" and plan_inputs.can_forecast and len(plan_inputs.belief.open)
    next_pool = waiting & (best_rank <= advice.row.depth) & (advice.reason != "unaffordable")
    return Plan(
        name=track.name,
        basis=basis,
        options=options,
        topics=len(plan_inputs.runs.topics),
        runs=len(plan_inputs.runs),
        pooled_runs=len(plan_inputs.pool.contributors),
        grouped=grouped,
        labels=int(np.count_nonzero(plan_inputs.labels.judged)),
        labels_beyond=int(np.count_nonzero(plan_inputs.labels.judged & ~plan_inputs.deepest)),
        currency=staff.tariff.currency,
        rows=rows,
        caps=[
            CapRow(
                cap,
                len(pricing.pooled[cap]),
                list(map(own.cost, plan_inputs.depths)),
                own.affordable(budget) if budget else None,
            )
            for cap, own in evidence.prices.items()
        ],
        budget=budget,
        affordable=(affordable, prices.cost(affordable)) if affordable else None,
        trade_budget=trade_budget,
        trade_offs=trade_offs(
            plan_inputs, prices, trade_budget, evidence.labellings, options.miss, seed
        ),
        outlook=topic_outlooks(
            plan_inputs.belief, Matches.concat(plan_inputs.matches), plan_inputs.threshold
        )
        if in_progress
        else [],
        recommendation=advice,
        next_pool=None if basis == "simulated" else pricing.pairs.subset(next_pool),
        notices=[*reader.notices, *_notices(reader, plan_inputs, basis)],
    )


def _basis(reader: TrackReader, plan_inputs: PlanInputs) -> Basis:
    if reader.track.runs.synthetic:
        return "simulated"
    if reader.track.judging.truth:
        return "truth"
    return "runs" if plan_inputs.unlabelled.all() else "recorded"


def _budget(reader: TrackReader, staff: Staff, options: PlanOptions) -> Allowance | None:
    if options.money is not None and not staff.tariff.has_prices:
        remedy = "Set `judging.cost.hourly_rate`, or give the budget in hours."
        raise reader.refusal("the budget is in money, but nothing has a price", remedy, "judging")
    if options.money is not None:
        return Allowance("money", options.money)
    return None if options.hours is None else Allowance("hours", options.hours)


def _observed(plan_inputs: PlanInputs, seed: int, workers: Workers) -> _Evidence:
    if not plan_inputs.can_forecast:
        return _Evidence(plan_inputs.pricing.prices, [None] * len(plan_inputs.depths), None)
    relevant = labellings(plan_inputs.belief, plan_inputs.threshold, seed)
    forecasts = outcomes(plan_inputs.depth_scorer, relevant, seed, workers).forecasts()
    return _Evidence(plan_inputs.pricing.prices, forecasts, relevant)


def _simulated(
    reader: CachingReader, staff: Staff, first: PlanInputs, count: int, workers: Workers
) -> _Evidence:
    start, depths = reader.config.campaign.seed, first.depths
    # Every campaign is priced equally deep, so that their mean is a price at every depth.
    reach = next(iter(first.pricing.prices.values())).reach

    def one(seed: int) -> tuple[dict[Cap, PriceList], Outcomes]:
        own = CachingReader(reader.config.with_seed(seed), reader.index, memory=reader.memory)
        return _measured(PlanInputs.of(own, staff, depths, None, SERIAL, reach), seed)

    others = workers.repeat("Simulating campaigns", one, range(start + 1, start + count))
    done = [_measured(first, start), *others]
    prices = {
        cap: PriceList.mean([own.get(cap) or _loosest(own, cap) for own, _ in done])
        for cap in first.pricing.prices
    }
    forecasts = Outcomes.concat([found for _, found in done]).forecasts(few=True)
    return _Evidence(prices, forecasts, first.labels.grade[np.newaxis] >= first.threshold)


def _measured(plan_inputs: PlanInputs, seed: int) -> tuple[dict[Cap, PriceList], Outcomes]:
    relevant = plan_inputs.labels.grade[np.newaxis] >= plan_inputs.threshold
    return plan_inputs.pricing.prices, outcomes(plan_inputs.depth_scorer, relevant, seed, SERIAL)


def _loosest(prices: dict[Cap, PriceList], cap: Cap) -> PriceList:
    """The list that stands for a cap which pools the same runs as a looser one."""
    looser = (own for other, own in prices.items() if other is None or (cap and other > cap))
    return next(looser, list(prices.values())[-1])


def _notices(reader: TrackReader, plan_inputs: PlanInputs, basis: Basis) -> Iterator[Problem]:
    if not reader.track.pool.is_whole:
        cause = "the plan is for judging whole depth pools"
        yield notice("plan", cause, "It ignores `pool.strategy`, `pool.budget` and `pool.stop`.")
    if basis in ("runs", "simulated"):
        return
    share = float(np.mean(~plan_inputs.unlabelled[plan_inputs.deepest]))
    if not share:
        cause = "no judged pair is in the pool, so nothing is forecast"
        yield notice("plan", cause, "Are the document ids spelt alike on both sides?")
    elif not plan_inputs.can_forecast:
        cause = "the pool's judgments are not of both kinds, so nothing is forecast"
        yield notice("plan", cause, "Judge more, and list non-relevant documents too.")
    elif share < _THIN_PILOT:
        cause = f"only {share:.1%} of the deepest pool is judged, so its forecasts reach far"
        yield notice(
            "plan", cause, "Trust them less than their intervals say, or lower the depths."
        )

"""A plan for each track: what every depth costs, what it will buy, and which to choose."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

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
from campaign.track.inputs import TrackInputs, load_track
from campaign.track.read_log import ReadLog
from campaign.track.spec import TrackSpec
from campaign.track.staffing import Staff, read_staff

# Forecasts are measured from pilots of about a fifth of the pool.
_THIN_PILOT = 0.1


@dataclass(frozen=True, eq=False)
class _Evidence:
    """The prices and forecasts of every depth, and the labellings behind the forecasts."""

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
    return [
        _plan_track(TrackSpec(config, at, cache={}), options, workers, on_runs) for at in chosen
    ]


def _plan_track(
    spec: TrackSpec,
    options: PlanOptions,
    workers: Workers,
    on_runs: Callable[[RunSet], None] | None,
) -> Plan:
    track, staff, seed = spec.track, read_staff(spec, ReadLog()), spec.config.campaign.seed
    budget = _budget(spec, staff, options)
    loaded = load_track(spec, workers, "plan")
    inputs = PlanInputs.of(track, loaded, options.depths, budget, workers)
    if on_runs:
        on_runs(inputs.runs)
    basis = _basis(loaded, inputs)
    if basis == "simulated":
        evidence = _simulated(spec, inputs, options.seeds, workers)
    else:
        evidence = _observed(inputs, seed, workers)
    prices, pricing = evidence.prices[track.pool.runs_per_group], inputs.pricing
    best_rank = pricing.best_rank[track.pool.runs_per_group]
    # A replay has paid for nothing yet, however many labels it has.
    waiting = unlabelled(inputs.labels.on(pricing.pairs)) | (basis != "recorded")

    def row(depth: int, forecast: Forecast | None = None) -> DepthRow:
        cost, left = prices.cost(depth), int(np.count_nonzero(waiting & (best_rank <= depth)))
        if basis == "simulated":
            return DepthRow(depth, cost, round(cost.judgments / prices.passes), forecast, False)
        exact = not inputs.unlabelled[inputs.pool.to_depth(depth)].any()
        return DepthRow(depth, cost, left, forecast, exact)

    rows = list(map(row, inputs.depths, evidence.forecasts, strict=True))
    affordable = prices.affordable(budget) if budget else None
    aim = inputs.depths[-1] if affordable is None else min(affordable, inputs.depths[-1])
    grouped = any(metadata.group for metadata in inputs.runs.run_metadata)
    advice = recommend(rows, row, aim, grouped)
    trade_budget = budget or prices.spent(aim if advice.reason == "pilot" else advice.row.depth)
    in_progress = basis == "recorded" and inputs.can_forecast and len(inputs.belief.open)
    next_pool = waiting & (best_rank <= advice.row.depth) & (advice.reason != "unaffordable")
    return Plan(
        name=track.name,
        basis=basis,
        options=options,
        topics=len(inputs.runs.topics),
        runs=len(inputs.runs),
        pooled_runs=len(inputs.pool.contributors),
        grouped=grouped,
        labels=int(np.count_nonzero(inputs.labels.judged)),
        labels_beyond=int(np.count_nonzero(inputs.labels.judged & ~inputs.deepest)),
        currency=staff.tariff.currency,
        rows=rows,
        caps=[
            CapRow(
                cap,
                len(pricing.pooled[cap]),
                list(map(own.cost, inputs.depths)),
                own.affordable(budget) if budget else None,
            )
            for cap, own in evidence.prices.items()
        ],
        budget=budget,
        affordable=(affordable, prices.cost(affordable)) if affordable else None,
        trade_budget=trade_budget,
        trade_offs=trade_offs(
            inputs, prices, trade_budget, evidence.labellings, options.miss, seed
        ),
        outlook=topic_outlooks(inputs.belief, Matches.concat(inputs.matches), inputs.threshold)
        if in_progress
        else [],
        recommendation=advice,
        next_pool=None if basis == "simulated" else pricing.pairs.subset(next_pool),
        notices=[*loaded.notices, *_notices(spec, inputs, basis)],
    )


def _basis(loaded: TrackInputs, inputs: PlanInputs) -> Basis:
    if loaded.source.runs is not None:
        return "simulated"
    if loaded.source.is_truth:
        return "truth"
    return "runs" if inputs.unlabelled.all() else "recorded"


def _budget(spec: TrackSpec, staff: Staff, options: PlanOptions) -> Allowance | None:
    if options.money is not None and not staff.tariff.has_prices:
        remedy = "Set `judging.cost.hourly_rate`, or give the budget in hours."
        raise spec.refusal("the budget is in money, but nothing has a price", remedy, "judging")
    if options.money is not None:
        return Allowance("money", options.money)
    return None if options.hours is None else Allowance("hours", options.hours)


def _observed(inputs: PlanInputs, seed: int, workers: Workers) -> _Evidence:
    if not inputs.can_forecast:
        return _Evidence(inputs.pricing.prices, [None] * len(inputs.depths), None)
    relevant = labellings(inputs.belief, inputs.threshold, seed)
    forecasts = outcomes(inputs.depth_scorer, relevant, seed, workers).forecasts()
    return _Evidence(inputs.pricing.prices, forecasts, relevant)


def _simulated(spec: TrackSpec, first: PlanInputs, count: int, workers: Workers) -> _Evidence:
    start, depths = spec.config.campaign.seed, first.depths
    # Every campaign is priced equally deep, so that their mean is a price at every depth.
    reach = next(iter(first.pricing.prices.values())).reach

    def one(seed: int) -> tuple[dict[Cap, PriceList], Outcomes]:
        loaded = load_track(replace(spec, config=spec.config.with_seed(seed)), SERIAL, "plan")
        return _measured(PlanInputs.of(spec.track, loaded, depths, None, SERIAL, reach), seed)

    others = workers.repeat("Simulating campaigns", one, range(start + 1, start + count))
    done = [_measured(first, start), *others]
    prices = {
        cap: PriceList.mean([own.get(cap) or _loosest(own, cap) for own, _ in done])
        for cap in first.pricing.prices
    }
    forecasts = Outcomes.concat([found for _, found in done]).forecasts(few=True)
    return _Evidence(prices, forecasts, first.labels.grade[np.newaxis] >= first.threshold)


def _measured(inputs: PlanInputs, seed: int) -> tuple[dict[Cap, PriceList], Outcomes]:
    relevant = inputs.labels.grade[np.newaxis] >= inputs.threshold
    return inputs.pricing.prices, outcomes(inputs.depth_scorer, relevant, seed, SERIAL)


def _loosest(prices: dict[Cap, PriceList], cap: Cap) -> PriceList:
    """The list that stands for a cap which pools the same runs as a looser one."""
    looser = (own for other, own in prices.items() if other is None or (cap and other > cap))
    return next(looser, list(prices.values())[-1])


def _notices(spec: TrackSpec, inputs: PlanInputs, basis: Basis) -> Iterator[Problem]:
    if not spec.track.pool.is_whole:
        cause = "the plan is for judging whole depth pools"
        yield notice("plan", cause, "It ignores `pool.strategy`, `pool.budget` and `pool.stop`.")
    if basis in ("runs", "simulated"):
        return
    share = float(np.mean(~inputs.unlabelled[inputs.deepest]))
    if not share:
        cause = "no judged pair is in the pool, so nothing is forecast"
        yield notice("plan", cause, "Are the document ids spelt alike on both sides?")
    elif not inputs.can_forecast:
        cause = "the pool's judgments are not of both kinds, so nothing is forecast"
        yield notice("plan", cause, "Judge more, and list non-relevant documents too.")
    elif share < _THIN_PILOT:
        cause = f"only {share:.1%} of the deepest pool is judged, so its forecasts reach far"
        yield notice(
            "plan", cause, "Trust them less than their intervals say, or lower the depths."
        )

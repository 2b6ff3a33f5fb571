"""A plan in words."""

from campaign.core.interval import Interval
from campaign.core.problems import counted
from campaign.judging.cost import Cost
from campaign.planning.result import Allowance, DepthRow, Plan
from campaign.render.blocks import decimal
from campaign.studies.findings import FEW_RUNS, FEW_TOPICS, SAFE_TAU, TOLERATED_MEAN_LOSS


def ranged(interval: Interval, places: int, scale: int = 1) -> str:
    value, low, high = (decimal(number * scale, places) for number in vars(interval).values())
    return value if low == high else f"{value} ({low} to {high})"


def allowance(plan: Plan, budget: Allowance) -> str:
    if budget.unit == "hours":
        return f"{budget.amount:,.1f} hours"
    return f"{budget.amount:,.2f} {plan.currency or ''}".rstrip()


def basis(plan: Plan) -> str:
    field = (
        f"{counted(plan.runs, 'run')}, {plan.pooled_runs:,} of them pooled, "
        f"on {counted(plan.topics, 'topic')}."
    )
    if plan.basis == "simulated":
        return (
            f"{field} No figure is exact: each is the mean of {plan.options.seeds} synthetic "
            "campaigns, with the range that one more would fall in nine times out of ten."
        )
    sizes = f"{field} Pool sizes are exact, and so are their prices at the config's rates."
    if plan.rows[-1].forecast is None:
        return f"{sizes} What a depth will buy cannot be forecast until a pilot is judged."
    if plan.rows[-1].exact:
        return f"{sizes} Every pooled pair has a label, so what each depth buys is exact too."
    return (
        f"{sizes} What a depth buys is forecast from {counted(plan.labels, 'label')}, with 90% "
        "intervals. In a row marked exact, only τ is forecast."
    )


def within_budget(plan: Plan, budget: Allowance) -> str:
    if plan.affordable is None:
        return f"A budget of {allowance(plan, budget)} does not pay for depth 1."
    depth, cost = plan.affordable
    return (
        f"The deepest pool within {allowance(plan, budget)} is depth {depth:,}: "
        f"{_price(plan, cost)}."
    )


def recommendation(plan: Plan) -> str:
    reason, row = plan.recommendation.reason, plan.recommendation.row
    if reason == "unaffordable":
        return f"Raise the budget, or pool less: depth 1 takes {_price(plan, row.cost)}."
    if reason == "pilot":
        return (
            f"Judge a pilot to depth {row.depth:,}: {_work(plan, row)}. Then give its judgments "
            "as `judging.recorded` and plan again, to see what deeper pools will buy."
        )
    action = f"Pool to depth {row.depth:,}: {_work(plan, row)}."
    if not row.unjudged:
        action = f"Depth {row.depth:,} is already judged."
        action += " You can stop." if reason == "enough" else ""
    words = [action, _grounds(plan, row)]
    if (depth := plan.recommendation.ranks_from) and depth < row.depth:
        words.append(f"To rank these runs alone, with no later reuse, depth {depth:,} is enough.")
    if plan.topics < FEW_TOPICS or plan.runs < FEW_RUNS:
        sizes = f"{counted(plan.topics, 'topic')} and {counted(plan.runs, 'run')}"
        words.append(f"With {sizes}, the evidence is thin.")
    if not plan.grouped:
        words.append("The runs have no groups, so this says nothing of reusability.")
    return " ".join(words)


def _grounds(plan: Plan, row: DepthRow) -> str:
    reason, forecast = plan.recommendation.reason, row.forecast
    bar = f"τ at {SAFE_TAU} or more across samples of topics"
    if plan.grouped:
        bar += f", and a left-out group's loss within {TOLERATED_MEAN_LOSS:.0%}"
    if reason == "not established":
        return (
            f"It is the deepest listed, and no shallower one keeps {bar}, against "
            f"{_reference(plan)}. That it is itself deep enough is not established; list deeper "
            "depths to find out."
        )
    grounds = f"It is the shallowest listed that keeps {bar}."
    if reason == "budget":
        grounds = (
            f"It is the deepest within the budget, which buys no listed depth that keeps {bar}."
        )
    if forecast is not None:
        verb = "is" if plan.rows[-1].exact else "is forecast at"
        grounds += f" MAP's τ against {_reference(plan)} {verb} {ranged(forecast.tau_fullest, 3)}."
    return grounds


def _reference(plan: Plan) -> str:
    if plan.basis == "simulated":
        return "the complete truth"
    more = (
        f" and the {counted(plan.labels_beyond, 'label')} beyond it" if plan.labels_beyond else ""
    )
    return f"the depth-{plan.rows[-1].depth} pool{more}"


def _work(plan: Plan, row: DepthRow) -> str:
    about = "about " if plan.basis == "simulated" else ""
    work = f"{about}{_price(plan, row.cost)}"
    if plan.basis == "recorded":
        return f"{work}, with {counted(row.unjudged, 'pair')} still to judge"
    return work


def _price(plan: Plan, cost: Cost) -> str:
    work = f"{counted(cost.judgments, 'judgment')} and {cost.hours:,.1f} hours"
    if cost.money is None:
        return work
    return f"{work} at a cost of {allowance(plan, Allowance('money', cost.money))}"

"""A plan as blocks: prices, what they buy, the alternatives, and last the recommendation."""

from collections.abc import Iterator, Sequence

from campaign.core.problems import listing
from campaign.judging.cost import Cost
from campaign.planning import sentences as words
from campaign.planning.charts import plan_charts
from campaign.planning.outlook import NEXT_PAIRS, PAYING_YIELD
from campaign.planning.result import Plan
from campaign.planning.rows import status
from campaign.planning.sentences import ranged
from campaign.render.blocks import Block, Heading, Paragraph, Table, decimal
from campaign.render.figures import Chart
from campaign.render.page import to_html

_BRIEF_TOPICS = 10


def plan_report(plan: Plan) -> Iterator[Block]:
    yield Heading(f"Plan for {plan.name}", 2)
    yield Paragraph(words.basis(plan))
    for part in (_prices, _forecasts, _caps, _trade_offs, _outlook):
        yield from part(plan)
    yield Heading("Recommendation", 3)
    yield Paragraph(words.recommendation(plan))


def plan_page(plans: Sequence[Plan]) -> str:
    """As HTML, where the recommendation and the charts come first."""
    blocks: list[Block | Chart] = []
    for plan in plans:
        title, basis, *tables, heading, advice = plan_report(plan)
        blocks += [title, basis, heading, advice, *plan_charts(plan), *tables]
    return to_html("Pool plan", blocks)


def _prices(plan: Plan) -> Iterator[Block]:
    header = ["Depth", *_cost_header(plan)]
    rows = [[str(row.depth), *_cost_cells(row.cost)] for row in plan.rows]
    if plan.basis == "recorded":
        header.append("Still to judge")
        for cells, row in zip(rows, plan.rows, strict=True):
            cells.append(f"{row.unjudged:,}")
    yield Heading("What each depth costs", 3)
    yield Table(header, rows)
    if plan.budget:
        yield Paragraph(words.within_budget(plan, plan.budget))


def _forecasts(plan: Plan) -> Iterator[Block]:
    rows = [
        [
            str(row.depth),
            status(plan, row) or "",
            ranged(row.forecast.relevant, 0),
            ranged(row.forecast.tau, 3),
            ranged(row.forecast.tau_bpref, 3),
            ranged(row.forecast.left_out_loss, 1, scale=100),
        ]
        for row in plan.rows
        if row.forecast
    ]
    if rows:
        yield Heading("What each depth buys", 3)
        yield Table(["Depth", "Basis", "Relevant", "τ MAP", "τ bpref", "Left-out loss %"], rows, 2)
        yield Paragraph(
            f"τ is against depth {plan.rows[-1].depth}, where it is 1 whatever that pool is worth. "
            "The loss is the share of their MAP that pooled runs lose without the pairs that only "
            f"their {'group' if plan.grouped else 'run'} brought."
        )


def _caps(plan: Plan) -> Iterator[Block]:
    if len(plan.caps) < 2:
        return
    rows = [
        [str(cap.runs_per_group or "all"), str(cap.runs), str(row.depth), *_cost_cells(cost)]
        for cap in plan.caps
        for row, cost in zip(plan.rows, cap.costs, strict=True)
    ]
    yield Heading("With a cap on runs per group", 3)
    yield Table(["Cap", "Runs", "Depth", *_cost_header(plan)], rows)
    if plan.budget:
        depths = (
            f"{c.affordable} with a cap of {c.runs_per_group}"
            if c.runs_per_group
            else f"{c.affordable} with no cap"
            for c in plan.caps
        )
        yield Paragraph(f"The budget buys depth {', '.join(depths)}.")


def _trade_offs(plan: Plan) -> Iterator[Block]:
    if len(plan.trade_offs) < 2:
        return
    rows = [
        [
            str(each.depth),
            "twice" if each.double else "once",
            f"{each.topics:,}",
            *([ranged(each.tau, 3)] if each.tau else []),
        ]
        for each in plan.trade_offs
    ]
    tau = [] if plan.trade_offs[0].tau is None else ["Forecast τ"]
    yield Heading(f"Other ways to spend {words.allowance(plan, plan.trade_budget)}", 3)
    yield Table(["Depth", "Judged", "Topics", *tau], rows, 2)
    legend = "New topics are taken to be like the present ones, and need new runs."
    if tau:
        legend += (
            " This τ is MAP's against faultless judgments on endlessly many topics, so it is lower"
            f" than those above. It assumes that an assessor misses {plan.options.miss:.0%} of the"
            " relevant documents and accepts as many others, and that a third settles disputes."
        )
    yield Paragraph(legend)


def _outlook(plan: Plan) -> Iterator[Block]:
    if not plan.outlook:
        return
    rows = [
        [
            each.topic,
            *(f"{count:,}" for count in (each.judged, each.relevant, each.unjudged)),
            decimal(each.relevant_left, 0),
            f"{each.next_yield:.0%}",
            f"{each.doubt:.1%}",
        ]
        for each in plan.outlook
        if each.pays
    ]
    spent = [each.topic for each in plan.outlook if not each.pays]
    yield Heading("Topics that still pay", 3)
    header = ["Topic", "Judged", "Relevant", "Unjudged", "Relevant left", "Yield", "Doubt"]
    yield Table(header, rows[:_BRIEF_TOPICS])
    legend = (
        f"{len(rows)} of {len(plan.outlook)} topics still pay: their {NEXT_PAIRS} likeliest pairs "
        f"should yield {PAYING_YIELD:.0%} relevant or more, or they hold more than their share of "
        "the doubt about the ranking. The last three columns are forecast."
    )
    if spent:
        legend += f" These no longer pay: {listing(spent, shown=20)}."
    if len(rows) > _BRIEF_TOPICS:
        legend += " `--table topics --format csv` lists them all."
    yield Paragraph(legend)


def _cost_header(plan: Plan) -> list[str]:
    money = [] if plan.rows[0].cost.money is None else [f"Cost {plan.currency or ''}".rstrip()]
    return ["Judgments", "Hours", "Days", *money]


def _cost_cells(cost: Cost) -> list[str]:
    money = [] if cost.money is None else [decimal(cost.money, 2)]
    return [f"{cost.judgments:,}", decimal(cost.hours, 1), decimal(cost.days, 1), *money]

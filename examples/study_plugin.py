"""A study of your own: `campaign --plugin examples/study_plugin.py run CONFIG`.

The config asks for it like any other: `studies: {runs_per_group: {counts: [1, 2, 3]}}`.
"""

from functools import partial

from pydantic import PositiveInt

import campaign


@campaign.register_study("runs_per_group")
class RunsPerGroup(campaign.LevelStudy):
    """How many runs of each group need pooling?"""

    counts: list[PositiveInt] | None = None

    title = "Runs pooled from each group"
    method = "Runs per group keeps the judgments that each group's first-listed runs brought."
    scale = campaign.LevelScale(
        quantity="runs per group",
        axis=campaign.Axis("Runs pooled from each group", whole=True),
        column="Runs",
        condition="With fewer runs pooled from each group",
        reach="down to {} a group",
        listed="{} a group",
        varies_pool=True,
    )

    def usual(self, context):
        most = max(map(len, context.contributions.members("group").values()))
        return {"counts": list(range(1, most + 1))}

    def make_levels(self, context):
        groups = context.contributions.members("group").values()
        for count in sorted(set(self.counts)):
            pooled = [run for runs in groups for run in runs[:count]]
            view = partial(context.contributions.only, pooled, trial=1)
            yield campaign.Level(str(count), view, covered=context.track.covered)

"""The groups study: what a pool from fewer groups would have given."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Annotated

from pydantic import Field

from campaign.core.problems import refusal
from campaign.core.randomness import key_of
from campaign.core.settings import Count, OneOrMore
from campaign.judging.assessed import Assessed
from campaign.render.figures import Axis
from campaign.studies.context import StudyContext
from campaign.studies.levels.level import Level, LevelScale, usual_levels
from campaign.studies.levels.study import LevelStudy
from campaign.studies.study import Trials


class GroupsStudy(LevelStudy):
    """Pools of groups drawn at random. A trial shuffles the groups once, so its levels nest."""

    counts: Annotated[OneOrMore[Count], Field(min_length=1, max_length=1000)] | None = None
    trials: Trials = 10

    title = "Number of pooled groups"
    scale = LevelScale(
        quantity="groups pooled",
        axis=Axis("Groups pooled", log=True, whole=True),
        column="Groups",
        condition="With fewer groups pooled",
        reach="down to {} pooled",
        listed="{} groups",
        varies_pool=True,
    )

    def usual(self, context: StudyContext) -> Mapping[str, object]:
        return {"counts": usual_levels(len(context.contributions.members("group")))}

    def make_levels(self, context: StudyContext) -> Iterator[Level]:
        contributions, seed, covered = context.contributions, context.seed, context.track.covered
        groups, counts = contributions.members("group"), sorted(set(self.counts or ()))
        if max(counts) > len(groups):
            cause = f"studies.groups asks for {max(counts)} groups, but {len(groups)} are pooled"
            raise refusal("config", cause, "Lower `counts`.")

        def view(count: int, trial: int) -> Assessed:
            order = sorted(groups, key=lambda name: key_of("groups", seed, trial, name))
            return contributions.only([at for name in order[:count] for at in groups[name]], trial)

        for count in counts:
            for trial in range(1, self.trials + 1):
                yield Level(str(count), partial(view, count, trial), trial=trial, covered=covered)

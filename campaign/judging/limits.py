"""What ends the judging: a budget, or a rule for each topic."""

from typing import Any, Literal, Self

from pydantic import model_validator

from campaign.core.settings import Amount, Count, Positive, Settings
from campaign.judging.cost import Unit


class Budget(Settings):
    judgments: Positive | None = None
    hours: Positive | None = None
    money: Positive | None = None
    per: Literal["track", "topic", "average_topic"] = "track"
    """`average_topic` is the track's budget over its topics: one may use what another leaves."""

    @classmethod
    def expand(cls, given: Any) -> Any:
        return (
            given if isinstance(given, dict | cls) else {"judgments": given, "per": "average_topic"}
        )

    @model_validator(mode="after")
    def _has_a_limit(self) -> Self:
        if not self.limits:
            raise ValueError("the budget has no limit. Give `judgments`, `hours` or `money`.")
        return self

    @property
    def limits(self) -> dict[Unit, float]:
        units: tuple[Unit, ...] = ("judgments", "hours", "money")
        return {unit: limit for unit in units if (limit := getattr(self, unit))}


class StoppingRules(Settings):
    """A topic stops as soon as any rule is met, but not before `at_least` pairs are judged."""

    relevant: Count | None = None
    nonrelevant_in_a_row: Count | None = None
    density_below: Amount | None = None
    at_least: Count = 1

    @model_validator(mode="after")
    def _has_a_rule(self) -> Self:
        if not (self.relevant or self.nonrelevant_in_a_row or self.density_below):
            raise ValueError(
                "there is no rule. Give `relevant`, `nonrelevant_in_a_row` or `density_below`."
            )
        if self.density_below and "at_least" not in self.model_fields_set:
            raise ValueError("`density_below` would stop at the first miss. Set `at_least` too.")
        return self

"""Where a track's judgments come from, and what they cost."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from campaign.core.problems import quoted, suggestion
from campaign.core.records import ORGANISER, name_fault
from campaign.core.settings import Name, OneOrMore, Positive, Settings, Share, refuse_repeats
from campaign.judging.cost import Rates, Tariff
from campaign.judging.merging import Merge
from campaign.judging.models import assessor_model
from campaign.judging.presets import PRESETS

GRADES = {0: "Not relevant", 1: "Partly relevant", 2: "Relevant", 3: "Highly relevant"}
Digit = Annotated[int, Field(ge=0, le=9)]
Label = Annotated[str, Field(min_length=1, max_length=60)]


class Fit(Settings):
    """Two qrels files with pairs in common."""

    reference: str
    labels: str


class AssessorSettings(Settings):
    """The model's own settings are written beside these."""

    name: str = "assessor"
    model: Name = "perfect"
    preset: str | None = None
    fit: Fit | None = None
    topics: OneOrMore[str] = []
    cost: Rates | None = None
    parameters: dict[str, Any] = {}

    @classmethod
    def expand(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        own, parameters = cls.split_parameters(given)
        implied = "flip" if parameters.keys() & {"miss", "false_alarm"} else "perfect"
        if name := own.get("preset"):
            if str(name) not in PRESETS:
                raise ValueError(f"{quoted(name)} is no preset. {suggestion(str(name), PRESETS)}")
            implied, parameters = PRESETS[name].model, {**PRESETS[name].parameters, **parameters}
        if own.get("fit") or "matrix" in parameters:
            implied = "confusion"
        given_model = own.get("model") or implied
        if own.get("fit") and (parameters or given_model != "confusion"):
            raise ValueError("`fit` gives a confusion matrix. Remove the other model settings.")
        model = assessor_model.resolve(given_model)
        if not own.get("fit"):
            other_keys = set(cls.model_fields) - {"parameters"}
            parameters = assessor_model.checked(model, parameters, other_keys)
        return {**own, "model": model, "parameters": parameters}


class PanelSettings(Settings):
    overlap: Share = 0
    judges: Annotated[int, Field(ge=2, le=100)] = 2
    merge: Merge = "majority"
    adjudicator: str | None = None

    @classmethod
    def expand(cls, given: Any) -> Any:
        named = isinstance(given, dict) and given.get("adjudicator")
        return {"merge": "adjudicator", **given} if named else given

    @model_validator(mode="after")
    def _adjudicator_fits(self) -> Self:
        if (self.merge == "adjudicator") != bool(self.adjudicator):
            raise ValueError("`merge: adjudicator` and `adjudicator: NAME` go together. Give both.")
        return self


class CostSettings(Tariff):
    times: str | None = None
    """A file of recorded seconds, to fit the mean time and its spread to."""
    words_per_document: Positive | None = None
    """For a track without a corpus."""

    @model_validator(mode="after")
    def _tokens_are_counted(self) -> Self:
        if self.per_million_tokens and not (self.tokens_per_judgment or self.tokens_per_word):
            raise ValueError(
                "no tokens are counted. Set `tokens_per_judgment` or `tokens_per_word`."
            )
        if self.times and self.seconds_per_word:
            raise ValueError("`times` already includes the reading. Remove `seconds_per_word`.")
        return self


class Judging(Settings):
    truth: str | None = None
    complete: bool | None = None
    recorded: str | None = None
    ledger: str | None = None
    model_labels: OneOrMore[str] = []
    guidelines: str | None = None
    """What assessors read first: a file, or the text itself if it has a line break."""
    grades: Annotated[dict[Digit, Label], Field(min_length=2)] = GRADES
    """What people choose from. Each is one key on the keyboard."""
    idle_seconds: Positive = 300
    """A pause counts as work up to this long."""
    lease_minutes: Positive = 15
    """After this long without a sign of life, a pair in hand returns to the queue."""
    sheet_days: Annotated[float, Field(gt=0, le=3650)] = 7
    """How long a sheet holds its pairs."""
    assessors: Annotated[OneOrMore[AssessorSettings], Field(min_length=1, max_length=100)] = Field(
        default_factory=lambda: [AssessorSettings()]
    )
    panel: PanelSettings = Field(default_factory=PanelSettings)
    cost: CostSettings = Field(default_factory=CostSettings)

    @property
    def open_panel(self) -> bool:
        """People judge, and the config does not say who."""
        listed = [(assessor.name, assessor.topics) for assessor in self.assessors]
        return bool(self.ledger) and listed == [("assessor", [])]

    @property
    def adjudicator_position(self) -> int | None:
        names, adjudicator = [each.name for each in self.assessors], self.panel.adjudicator
        return names.index(adjudicator) if adjudicator else None

    @property
    def people_cost(self) -> CostSettings:
        """Where people and a model both work, the price of tokens is the model's alone."""
        update: dict[str, float | None] = {}
        if self.ledger or self.model_labels:
            update["per_million_tokens"] = None
        if any(assessor.cost for assessor in self.assessors):
            update["hourly_rate"] = self.cost.hourly_rate or 0
        return self.cost.model_copy(update=update)

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if len(given := [key for key in ("truth", "recorded", "ledger") if getattr(self, key)]) > 1:
            raise ValueError(f"`{given[0]}` and `{given[1]}` are both given. Keep one.")
        erring = any(assessor.model != "perfect" for assessor in self.assessors)
        if self.recorded and (self.complete or erring or self.panel.overlap):
            raise ValueError(
                "recorded judgments are used as they are. "
                "For `complete`, erring assessors or a panel, give the file as `truth`."
            )
        return self

    @model_validator(mode="after")
    def _people_judge(self) -> Self:
        """Assessor models may stay, so that the config which planned a campaign can run it."""
        if not self.ledger:
            return self
        if self.complete:
            raise ValueError("a ledger holds only what was judged. Remove `complete`.")
        for assessor in self.assessors:
            if fault := name_fault(assessor.name):
                raise ValueError(f"{fault}. Rename {quoted(assessor.name)}.")
            if assessor.name.casefold() == ORGANISER:
                raise ValueError(
                    f"`{ORGANISER}` is the name on the organiser's rulings. Rename it."
                )
        return self

    @model_validator(mode="after")
    def _panel_is_staffed(self) -> Self:
        names, panel = [assessor.name for assessor in self.assessors], self.panel
        refuse_repeats("assessors", names)
        if self.open_panel and not panel.adjudicator:
            return self
        if panel.adjudicator and panel.adjudicator not in names:
            advice = suggestion(panel.adjudicator, names)
            raise ValueError(
                f"the adjudicator {quoted(panel.adjudicator)} is no assessor. {advice}"
            )
        regulars, needed = (
            len(names) - bool(panel.adjudicator),
            panel.judges if panel.overlap else 1,
        )
        if regulars < needed:
            raise ValueError(
                f"the panel needs {needed} assessors besides any adjudicator, and has {regulars}. "
                "Add some to `assessors`."
            )
        return self

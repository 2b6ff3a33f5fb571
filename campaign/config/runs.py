"""Where a track's runs come from, and how its files number things."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, model_validator

from campaign.core.choices import Invalid, Order
from campaign.core.settings import Count, OneOrMore, Settings
from campaign.formats.runs import check_id_pattern
from campaign.participants.baselines import BaselineGrid, check_grids
from campaign.participants.field import Synthetic


class Runs(Settings):
    files: OneOrMore[str] = []
    table: str | None = None
    synthetic: Synthetic | None = None
    baselines: Annotated[OneOrMore[BaselineGrid], AfterValidator(check_grids)] = []
    invalid: Invalid = Invalid.FAIL
    order: Order = Order.SCORE
    max_documents: Count | None = None
    id_pattern: Annotated[str, AfterValidator(check_id_pattern)] | None = None

    @classmethod
    def expand(cls, given: Any) -> Any:
        return {"files": given} if isinstance(given, str | list) else given

    @property
    def submitted(self) -> bool:
        """Some runs come from files."""
        return bool(self.files or self.table)

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        real = self.submitted or bool(self.baselines)
        if not real and self.synthetic is None:
            raise ValueError(
                "there are no runs. Give `files`, `table`, `baselines` or `synthetic`."
            )
        if real and self.synthetic is not None:
            raise ValueError("synthetic and real runs share no documents. Give each kind a track.")
        return self


class Numbering(Settings):
    topics: Literal["id", "position"] = "id"
    documents: Literal["id", "position"] = "id"

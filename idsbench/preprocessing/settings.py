"""The `preprocessing` config group."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

Scaling = Literal["stretched", "quantile", "minmax", "zscore", "none"]


@dataclass(frozen=True, kw_only=True)
class Preprocessing:
    name: Scaling = "stretched"
    encoding: Literal["ordinal", "one_hot"] = "ordinal"
    window: Annotated[int, Field(ge=2, le=1000)] | None = None
    window_as: Literal["statistics", "sequence"] = "statistics"

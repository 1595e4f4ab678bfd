"""What a model file says about itself. docs/model.md describes the format."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

FORMAT = 1
MANIFEST = "manifest.json"

RISK, RISK_WITHOUT_HISTORY, FIX, CHANGE = "risk", "risk_without_history", "fix", "change"

_Rate = Annotated[float, Meta(ge=0, le=1e6)]


class GraphInfo(Struct, frozen=True, omit_defaults=True):
    unit: Literal["method", "commit"]
    output: Literal["log_relative_rate", "log_odds"]
    features: Annotated[list[str], Meta(min_length=1)]
    feature_version: int
    vocabulary: list[str] = []  # token ids count from 2: 0 pads, 1 is an unknown word
    max_tokens: Annotated[int, Meta(ge=0, le=4096)] = 0
    threshold: float = 0.0  # the log-odds from which a commit counts as a fix


class Levels(Struct, frozen=True):
    """What turns relative rates into expected fixes in a year."""

    per_recent_fix: _Rate
    per_line: _Rate
    per_line_without_history: _Rate
    floor: _Rate  # per line: nothing below it is `high`


class Manifest(Struct, frozen=True):
    format: int
    grammar: str
    graphs: dict[str, GraphInfo]
    levels: Levels
    training: dict[str, Any]
    scores: dict[str, Any]

"""What the gate and the readiness check answer. The command reads these, so nothing heavy here."""

from datetime import datetime
from typing import Any, Literal, TypeAlias

from msgspec import Struct

Outcome: TypeAlias = Literal["authorised", "refused", "waiting"]


class GateAnswer(Struct):
    outcome: Outcome
    code: str
    message: str
    next: str = ""
    details: list[str] = []
    review: str | None = None
    url: str | None = None
    decision: str | None = None
    conditions: tuple[str, ...] = ()
    expires_at: datetime | None = None
    receipt: dict[str, Any] | None = None  # a DSSE envelope


class Readiness(Struct):
    ready: bool
    review: str | None
    decision: str | None

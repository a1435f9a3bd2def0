"""What a piece of evidence says, whatever file it came in. No timestamps and no run ids."""

from datetime import datetime
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from evidence.formats.catalog import Severity
from evidence.formats.fields import Amount, Currency, Duration, Strict, Text


class ScanResult(Struct, frozen=True, order=True, gc=False):
    rule: str
    place: str
    severity: Severity


class Scan(Struct, frozen=True, tag="scan"):
    results: list[ScanResult]
    descriptions: dict[str, str]
    suppressed: int


class Cost(Strict, frozen=True, tag="cost"):
    monthly: Amount
    previous: Amount | None = None
    currency: Currency = "USD"


class Drill(Strict, frozen=True, tag="drill"):
    recovered_in: Duration
    data_lost: Duration


class Measurement(Strict, frozen=True, tag="measurement"):
    value: Annotated[float, Meta(ge=-1e300, le=1e300)]


class Attestation(Strict, frozen=True, tag="document"):
    sha256: Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]
    attester: Text


Content: TypeAlias = Scan | Cost | Drill | Measurement | Attestation
Fault: TypeAlias = Literal["failed", "truncated", "conflicting", "no_data", "unavailable"]


class Observation(Struct, frozen=True):
    """What a reader found. What the file leaves unsaid, the review that it is sent to fills in."""

    kind: str
    name: str
    content: Content | None
    fault: Fault | None = None
    subject: str | None = None
    environment: str | None = None
    observed_at: datetime | None = None
    expires_at: datetime | None = None
    graph_release: int | None = None
    catalog_release: int | None = None

"""The building blocks of Glitnir's own documents. An unknown field is an error."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from evidence.formats import durations, graph

Name: TypeAlias = Annotated[str, Meta(pattern=r"^\w[\w.-]*$", max_length=100)]
Text: TypeAlias = Annotated[str, Meta(min_length=1, max_length=1000)]
Expression: TypeAlias = Annotated[str, Meta(min_length=1, max_length=4000)]
Duration: TypeAlias = Annotated[str, Meta(pattern=durations.PATTERN)]
Moment: TypeAlias = Annotated[str, Meta(pattern=durations.MOMENT_PATTERN)]
Reference: TypeAlias = Annotated[str, Meta(pattern=graph.PATTERN, max_length=150)]
Currency: TypeAlias = Annotated[str, Meta(pattern=r"^[A-Z]{3}$")]
Amount: TypeAlias = Annotated[float, Meta(ge=0, le=1e18)]
EvidenceKind: TypeAlias = Literal["scan", "cost", "drill", "measurement", "document"]


class Strict(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, rename="camel"):
    pass


class Dated(Strict, frozen=True, kw_only=True):
    """In force from the first moment, and up to but not at the second."""

    effective_from: Moment | None = None
    effective_until: Moment | None = None


class Metadata(Strict, frozen=True):
    name: Name
    description: str = ""


class Manifest(Strict, frozen=True, tag_field="kind"):
    api_version: Literal["glitnir/v1"]
    metadata: Metadata

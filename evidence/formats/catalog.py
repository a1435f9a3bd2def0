"""The catalog's documents, as their authors write them. An unknown field is an error."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct, field

from evidence.formats import durations

Severity: TypeAlias = Literal["critical", "high", "medium", "low"]
Mode: TypeAlias = Literal["observe", "enforce"]
RuleAction: TypeAlias = Literal["create", "update", "replace", "delete", "forget"]
Name: TypeAlias = Annotated[str, Meta(pattern=r"^\w[\w.-]*$", max_length=100)]
Text: TypeAlias = Annotated[str, Meta(min_length=1, max_length=1000)]
Expression: TypeAlias = Annotated[str, Meta(min_length=1, max_length=4000)]
Duration: TypeAlias = Annotated[str, Meta(pattern=durations.PATTERN)]


class Strict(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, rename="camel"):
    pass


class Translations(Strict, frozen=True):
    en: Text
    ko: Text | None = None


class Constraint(Strict, frozen=True):
    """A rule over one changed resource."""

    severity: Severity
    require: Expression
    message: Text | Translations
    types: Annotated[tuple[Text, ...], Meta(min_length=1)] = ("*",)
    actions: Annotated[tuple[RuleAction, ...], Meta(min_length=1)] = ("create", "update", "replace")


class StarterRules(Strict, frozen=True):
    left_out: tuple[Name, ...] = field(default=(), name="except")


class Approval(Strict, frozen=True):
    role: Text
    quorum: Annotated[int, Meta(ge=1, le=100)] = 1
    when: Expression | None = None


class Profile(Strict, frozen=True):
    """How reviews are conducted."""

    mode: Mode | dict[str, Mode] = "observe"
    starter_rules: bool | StarterRules = True
    approval_ttl: Duration = "7d"
    approvals: Annotated[tuple[Approval, ...], Meta(min_length=1)] = (Approval("owner"),)
    volatile: tuple[Text, ...] = ()
    routine_types: tuple[Text, ...] = ()
    service_tags: tuple[Text, ...] = ("service",)
    graph_ttl: Duration = "30d"
    max_affected: Annotated[int, Meta(ge=1, le=100_000)] = 1000

    def enforces(self) -> bool:
        return "enforce" in (self.mode.values() if isinstance(self.mode, dict) else [self.mode])


class Metadata(Strict, frozen=True):
    name: Name
    description: str = ""


class Envelope(Strict, frozen=True, tag_field="kind"):
    api_version: Literal["glitnir/v1"]
    metadata: Metadata


class ArchitectureConstraint(Envelope, frozen=True, tag=True):
    spec: Constraint


class ReviewProfile(Envelope, frozen=True, tag=True):
    spec: Profile = Profile()


CatalogDocument: TypeAlias = ArchitectureConstraint | ReviewProfile


class Catalog(Struct, frozen=True):
    rules: dict[str, Constraint] = {}
    profile: Profile = Profile()

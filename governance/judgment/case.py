"""A case: what judgment concluded, in codes and data. `explanation.py` puts it in words."""

from typing import Literal, TypeAlias

from msgspec import Struct

from evidence.formats.catalog import Severity, Translations
from evidence.formats.change import Counts
from evidence.formats.graph import Link
from evidence.formats.language import gettext as _

Evaluation: TypeAlias = Literal["held", "conformant", "conditional", "violated"]
EvidenceState: TypeAlias = Literal["incomplete", "complete", "stale", "conflicting", "unavailable"]
Result: TypeAlias = Literal["fail", "unknown", "error"]
OptionName: TypeAlias = Literal["no_action", "apply_now", "apply_after_conditions"]


class Finding(Struct, frozen=True, omit_defaults=True, gc=False):
    rule: str
    address: str
    result: Result
    severity: Severity  # as it counts here: a pre-existing high failure counts as medium
    detail: str  # the values that the rule read, or the error that it met
    secret: bool = False  # unknown because of a secret
    preexisting: bool = False


class Reason(Struct, frozen=True):
    code: str
    count: int = 1
    examples: tuple[str, ...] = ()


class Coverage(Struct, frozen=True):
    changed: int
    covered: int
    uncovered: int
    uncovered_types: dict[str, int]


class Loss(Struct, frozen=True, gc=False):
    """An object that would be gone after the apply."""

    address: str
    action: Literal["delete", "replace"]
    forced_by: tuple[str, ...]
    routine: bool

    @property
    def remark(self) -> str:
        if self.action == "delete":
            return _("deleted")
        words = _("replaced, as is routine") if self.routine else _("replaced")
        if not self.forced_by:
            return words
        return words + "; " + _("forced by %(names)s") % {"names": ", ".join(self.forced_by)}


class Besides(Struct, frozen=True):
    """What a plan does that its five counts leave out."""

    moved: int
    imported: int
    invoked: int
    unfamiliar: int
    outputs: int


class Holdings(Struct, frozen=True):
    """How the resources of one entity differ in the scenario."""

    added: list[str] = []
    changed: list[str] = []
    removed: list[str] = []


class ScenarioDiff(Struct, frozen=True):
    resources: dict[str, Holdings] = {}
    changed_entities: list[str] = []
    removed_entities: list[str] = []
    broken_links: list[Link] = []


class Impact(Struct, frozen=True):
    """The envelope: the most that the change can touch."""

    affected: list[str]
    owners: list[str]
    resources: int
    destroyed: int
    irreversible: bool


class Option(Struct, frozen=True):
    name: OptionName
    eligible: bool
    because: tuple[str, ...] = ()  # reason codes: what removes it, or what it waits for


class Requirement(Struct, frozen=True):
    role: str
    quorum: int


class Case(Struct, frozen=True):
    judge: int
    change: str
    context: str
    evidence: str
    evidence_state: EvidenceState
    evaluation: Evaluation
    reasons: list[Reason]
    findings: list[Finding]
    messages: dict[str, str | Translations]
    counts: Counts
    besides: Besides
    destroyed: list[Loss]
    coverage: Coverage
    scenario: ScenarioDiff
    impact: Impact
    options: list[Option]
    recommendation: OptionName
    approvals: list[Requirement]

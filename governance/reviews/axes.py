"""The states of a review's five axes."""

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _


class EvidenceAxis(TextChoices):
    INCOMPLETE = "incomplete", _("incomplete")
    COMPLETE = "complete", _("complete")
    STALE = "stale", _("stale")
    CONFLICTING = "conflicting", _("conflicting")
    UNAVAILABLE = "unavailable", _("unavailable")


class EvaluationAxis(TextChoices):
    HELD = "held", _("held")
    CONFORMANT = "conformant", _("conformant")
    CONDITIONAL = "conditional", _("conditional")
    VIOLATED = "violated", _("violated")


class AuthorityAxis(TextChoices):
    OBSERVATION_ONLY = "observation_only", _("observation only")
    APPROVAL_REQUIRED = "approval_required", _("approval required")
    APPROVED = "approved", _("approved")
    STANDING = "standing", _("standing")
    REJECTED = "rejected", _("rejected")
    EXPIRED = "expired", _("expired")


class ExecutionAxis(TextChoices):
    NOT_REQUESTED = "not_requested", _("not requested")
    RUNNING = "running", _("running")
    PENDING = "pending", _("pending")
    VERIFIED = "verified", _("verified")
    UNSCORABLE = "unscorable", _("unscorable")
    FAILED = "failed", _("failed")
    RECOVERED = "recovered", _("recovered")


class LearningAxis(TextChoices):
    INELIGIBLE = "ineligible", _("ineligible")
    COLLECTING = "collecting", _("collecting")
    CANDIDATE_PROPOSED = "candidate_proposed", _("candidate proposed")
    CATALOG_REVIEWED = "catalog_reviewed", _("catalog reviewed")

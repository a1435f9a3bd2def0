from datetime import timedelta
from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_fsm import RETURN_VALUE, FSMField, FSMModelMixin, transition

from evidence.ledger.models import Immutable
from governance.reviews.axes import (
    AuthorityAxis,
    EvaluationAxis,
    EvidenceAxis,
    ExecutionAxis,
    LearningAxis,
)

# After this long with nothing sent to it, a review keeps its last verdict as history.
OPEN_FOR = timedelta(days=14)


def _axis(label: Any, states: type[models.TextChoices]) -> Any:
    return FSMField(label, choices=states.choices, default=states.values[0], protected=True)


def _has_context(review: Any) -> bool:
    return bool(review.snapshot)


def _has_evidence(review: Any) -> bool:
    return bool(review.bundle)


def _has_complete_evidence(review: Any) -> bool:
    return bool(review.evidence == EvidenceAxis.COMPLETE)


def _has_case(review: Any) -> bool:
    return bool(review.case)


class Review(FSMModelMixin, models.Model):
    """A projection of the review's stream; see `projection.py`. It is never a source of truth."""

    kind = models.CharField(_("kind"), max_length=20, default="change")
    target = models.CharField(_("target"), max_length=200)
    environment = models.CharField(_("environment"), max_length=60)
    unit = models.CharField(_("unit"), max_length=200, blank=True)
    key = models.CharField(_("key"), max_length=200)

    evidence = _axis(_("evidence"), EvidenceAxis)
    evaluation = _axis(_("evaluation"), EvaluationAxis)
    authority = _axis(_("authority"), AuthorityAxis)
    execution = _axis(_("execution"), ExecutionAxis)
    learning = _axis(_("learning"), LearningAxis)

    events = models.PositiveIntegerField(default=0)
    submitted_at = models.DateTimeField(_("submitted"), db_index=True)
    active_at = models.DateTimeField(db_index=True)
    actor = models.CharField(_("actor"), max_length=200, blank=True)
    revision = models.PositiveIntegerField(_("revision"), default=0)
    revised_at = models.DateTimeField()
    revised_by = models.CharField(max_length=200)
    digest = models.CharField(max_length=64)
    counts = models.JSONField(default=dict)
    judge = models.PositiveSmallIntegerField(default=0)
    submissions = models.PositiveIntegerField(default=0)
    attached = models.JSONField(default=list)  # see `projection.Attachment`
    joined_at = models.DateTimeField()
    conclusion = models.CharField(max_length=64)
    # The facts behind the current state.
    change = models.CharField(max_length=64)
    snapshot = models.CharField(max_length=64)
    bundle = models.CharField(max_length=64)
    case = models.CharField(max_length=64)
    basis = models.CharField(max_length=64)

    class Meta:
        verbose_name = _("review")
        verbose_name_plural = _("reviews")
        constraints = [
            models.UniqueConstraint(
                fields=["target", "environment", "unit", "key"], name="one_review_per_name"
            )
        ]

    def __str__(self) -> str:
        return f"REV-{self.pk}"

    @property
    def stream(self) -> str:
        return f"review/{self.pk}"

    @transition(evidence, source="*", target=EvidenceAxis.INCOMPLETE.value)
    def drop_evidence(self) -> None:
        self.bundle = ""

    @transition(
        evidence, source="*", target=RETURN_VALUE(*EvidenceAxis.values), conditions=[_has_context]
    )
    def join_evidence(self, bundle: str, state: str) -> str:
        self.bundle = bundle
        return state

    @transition(evaluation, source="*", target=EvaluationAxis.HELD.value)
    def drop_case(self) -> None:
        self.case = self.basis = ""

    @transition(
        evaluation,
        source="*",
        target=RETURN_VALUE(EvaluationAxis.HELD.value, EvaluationAxis.VIOLATED.value),
        conditions=[_has_evidence],
    )
    def stop(self, evaluation: str) -> str:
        return evaluation

    @transition(
        evaluation,
        source="*",
        target=RETURN_VALUE(EvaluationAxis.CONFORMANT.value, EvaluationAxis.CONDITIONAL.value),
        conditions=[_has_complete_evidence],
    )
    def clear(self, evaluation: str) -> str:
        return evaluation

    @transition(
        authority, source="*", target=AuthorityAxis.OBSERVATION_ONLY.value, conditions=[_has_case]
    )
    def observe(self) -> None:
        """A recommendation stands, and authorises nothing."""


def open_reviews() -> models.QuerySet[Review]:
    return Review.objects.filter(active_at__gte=timezone.now() - OPEN_FOR)


class Watch(models.Model):
    """A review's interest in a reading or in an entity's drills, and what it last saw there."""

    review = models.ForeignKey(Review, on_delete=models.CASCADE, related_name="watches")
    key = models.CharField(max_length=200, db_index=True)
    seen = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"{self.review_id} watches {self.key}"


class AnsweredRequest(Immutable):
    """A submission that came with an `Idempotency-Key`, and how far the log went in answer."""

    key = models.CharField(primary_key=True, max_length=64)  # a digest of the sender and its key
    request = models.CharField(max_length=64)
    review = models.ForeignKey(Review, on_delete=models.PROTECT, related_name="+", db_index=False)
    events = models.PositiveIntegerField()

    def __str__(self) -> str:
        return self.key

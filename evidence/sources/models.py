from django.db import models

from evidence.ledger.models import Immutable


class Reading(models.Model):
    """The latest that a provider has said to one probe. A cache: cases keep what they used."""

    key = models.CharField(primary_key=True, max_length=64)
    probe = models.JSONField()
    value = models.FloatField(null=True)
    observed_at = models.DateTimeField(null=True)
    # Of the attempts since that value.
    failures = models.PositiveSmallIntegerField(default=0)
    fault = models.CharField(max_length=20, blank=True)
    detail = models.CharField(max_length=200, blank=True)

    def __str__(self) -> str:
        return self.key


class DrillRecord(Immutable):
    """Finds the drills of an entity, which serve every review that affects it."""

    subject = models.CharField(max_length=200)
    environment = models.CharField(max_length=60)
    source = models.CharField(max_length=200)
    observed_at = models.DateTimeField()
    item = models.CharField(max_length=64, unique=True)

    class Meta:
        indexes = [models.Index(fields=["subject", "-observed_at"], name="latest_drills")]

    def __str__(self) -> str:
        return f"drill of {self.subject}"
